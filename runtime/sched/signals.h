// Which signals the runtime handles, and how; <gort/signals.h> has the contracts.
#pragma once

#include <gort/signals.h>

#include <csignal>

namespace gort {

void installSignalHandlers();
void restoreSignalHandlers();
// Gives a new thread the mask that gort_start found, less the signals that the runtime needs.
void restoreStartSignalMask();
// In a child that shares the parent's memory, and so writes none.
void resetSignalHandlersInChild();

void enableSignal(uint32_t number);
void disableSignal(uint32_t number);
void ignoreSignal(uint32_t number);
bool signalIgnored(uint32_t number);
[[noreturn]] void dieFromSignal(int number);

void setProfiler(int32_t hertz, void (*sample)(const gort_signal_info*));

}  // namespace gort
