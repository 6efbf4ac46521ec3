/// The layout of a code table's details, for compilers that write one. docs/code-tables.md explains the encoding.
/// Nothing here is aligned. A field of type int32_t is an offset from its own address.
#ifndef GORT_CODE_TABLE_H
#define GORT_CODE_TABLE_H

#include <gort/base.h>

/// A function as written in one file. Offsets count from the start of the pool that holds the record.
typedef struct gort_code_source {
  uint32_t function;
  uint32_t file;
  uint32_t start_line;
  uint32_t flags;  ///< GORT_FRAME_WRAPPER or 0.
} gort_code_source;

/// One logical frame of a machine function.
typedef struct gort_code_site {
  uint32_t source;     ///< Offset of a gort_code_source in the pool.
  uint32_t caller;     ///< One more than the index of the site that this one is inlined into, or 0.
  uint32_t call_line;  ///< The line of that call.
} gort_code_site;

/// What gort_function.details points to. The sites follow, then rows, the last of which is at the end of the code.
typedef struct gort_code_details {
  int32_t pool;
  uint32_t frame_map;  ///< Bytes from the start of this record to a gort_frame_map, or 0 if there is none.
  uint32_t site_count : 30;
  uint32_t has_switch_points : 1;
  uint32_t preemptible : 1;
} gort_code_details;

/// A row is ULEB128 numbers: how far the address advances; the change of line, zigzag-encoded and shifted left by
/// GORT_ROW_FLAG_BITS, with these flags below it; and one number for each flag that is set, in this order.
enum {
  GORT_ROW_SITE = 1,   ///< The index of the site from here on. Starts at 0, on that site's start line.
  GORT_ROW_STATE = 2,  ///< The state from here on. Starts as GORT_STATE_FRAMELESS.
  GORT_ROW_FAULT = 4,  ///< If the instruction at this address faults, resume at this offset from the entry.
  GORT_ROW_FLAG_BITS = 3,
};

enum {
  GORT_STATE_INDIVISIBLE = 1,  ///< No preemption after the row's first instruction has begun, until the next row.
  GORT_STATE_FRAMELESS = 2,    ///< The frame pointer is still the caller's.
  /// The row begins with a no-op of GORT_SWITCH_POINT_SIZE bytes, where the red zone is unused. A simulation that
  /// starts after the table is registered rewrites it, and may switch goroutines there as preemption would.
  GORT_STATE_SWITCH_POINT = 4,
  GORT_SWITCH_POINT_SIZE = 5,
  GORT_STATE_DEPTH_SHIFT = 3,  ///< Above the flags: words from the stack pointer to the return address, if frameless.
};

enum {
  GORT_SAVED_REGISTERS = 5,  ///< RBX and R12 to R15, in that order.
  GORT_MOST_FRAME_SLOTS = 512,
};

/// Tells the collector which words of a frame it may ignore. A depth counts words down from the frame pointer.
///
/// The slots follow, and then an entry for each call that has one: the ULEB128 advance of the return address, from the
/// function's entry at first, and then bits, lowest first and in whole bytes. One for each callee-saved register says
/// that it is live during the call. Of two for each slot, the first says the same, and the second that it is live if a
/// live word of this frame or an inner one points into it. An advance of 0 ends the list.
///
/// On a stack that holds such a frame, all code must keep frame pointers.
typedef struct gort_frame_map {
  uint16_t depth;  ///< What lies below is scanned whole. Above, only slots and saved registers are.
  uint16_t slot_count;
  uint8_t saved[GORT_SAVED_REGISTERS];  ///< The depth at which the function keeps its caller's value, or 0.
  uint8_t reserved;                     ///< Zero.
} gort_frame_map;

typedef struct gort_frame_slot {
  uint16_t depth;  ///< Of its first word.
  uint16_t words;
} gort_frame_slot;

#endif
