// Signals that the running code raises itself, and signals that end the process with a report (x86-64).
#pragma once

#include <gort/signals.h>
#include <ucontext.h>

#include <csignal>

namespace gort {

using FaultHandler = void (*)(int32_t number, int32_t code, uintptr_t address, uintptr_t pc);
using CrashReporter = void (*)(const gort_signal_info* signal);

void setFaultHandler(FaultHandler handler);
void setCrashReporter(CrashReporter reporter);

// What follows the message of a fatal error.
void reportFatalError();

gort_signal_info describeSignal(const siginfo_t* info, const ucontext_t* context);

// Deals with an implicit nil check, a stack overflow, or a goroutine's fault for which the client has a handler.
// False if it is none of those.
bool handleFault(const siginfo_t* info, ucontext_t* context);

[[noreturn]] void crashFromSignal(const siginfo_t* info, const ucontext_t* context);

}  // namespace gort
