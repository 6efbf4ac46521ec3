// Signals on their way from the handler to the goroutine that asked for them.
#pragma once

#include <cstdint>

namespace gort {

void openSignalQueue();
// Ends a receiver's wait, at shutdown.
void closeSignalQueue();

void setSignalWanted(uint32_t number, bool wanted);
bool signalWanted(uint32_t number);

// In a handler. False if nobody wants the signal.
bool sigsend(uint32_t number);

// On a goroutine; both may park.
uint32_t receiveSignal();
void waitUntilSignalsIdle();

}  // namespace gort
