// Makes spans out of free pages, and unmakes them.
#pragma once

#include "mem/kinds.h"
#include "mem/side_tables.h"

namespace gort::mem {

// Every slot is free.
Span& makeSmallSpan(size_t firstPage, KindId kind, const KindInfo& info, SideTableCache& tables);
// `size` is whole pages. `type` is null if the object has no pointers. The object is black.
Span& makeLargeSpan(size_t firstPage, size_t size, const gort_type* type);
// Leaves the pages to the caller. Never while marking.
void unmakeSpan(Span& span, SideTableCache& tables);

}  // namespace gort::mem
