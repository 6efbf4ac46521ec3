# Prints a line whenever the program reaches one of the timer heap's three operations.
set debuginfod enabled off
set print thread-events off
handle SIGURG nostop noprint pass
dprintf gort::TimerHeap::addtimer, "heap: addtimer\n"
dprintf gort::TimerHeap::deltimer, "heap: deltimer\n"
dprintf gort::TimerHeap::modtimer, "heap: modtimer\n"
dprintf gort_addtimer, "abi: gort_addtimer\n"
dprintf gort_deltimer, "abi: gort_deltimer\n"
dprintf gort_modtimer, "abi: gort_modtimer\n"
run
