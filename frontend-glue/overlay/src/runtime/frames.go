package runtime

import "unsafe"

// A program counter here is a location as in <gort/traceback.h>: it names one logical frame, inlined or not.

// frameInfo is a gort_frame.
type frameInfo struct {
	function, file  *byte
	entry           uintptr
	line, startLine int32
	flags           uint32
}

const frameInlined = 2

//gort:c gort_frame_describe
//go:noescape
func describeFrame(location uintptr, info *frameInfo) bool

//gort:c gort_callers
//go:noescape
func walkCallers(stack unsafe.Pointer, skip int, locations *uintptr, capacity int) int

//gort:c gort_go_format_stacks
//go:noescape
func formatStacks(buffer *byte, size int, all bool) int

// goexit stands for the bottom of every stack, where programs expect to find it. It is never called.
//
//go:noinline
func goexit() { throw("runtime.goexit was called") }

// callers lists the frames from its own caller outwards.
//
//gort:wrapper
func callers(skip int, locations []uintptr) int {
	if len(locations) == 0 {
		return 0
	}
	count := walkCallers(nil, skip, &locations[0], len(locations))
	var last uintptr
	if count < len(locations) && (count > 0 || walkCallers(nil, skip-1, &last, 1) == 1) {
		locations[count] = funcPC(goexit) + 1
		count++
	}
	return count
}

// Callers fills pc with the calling goroutine's frames after the first skip, where frame 0 is Callers itself.
func Callers(skip int, pc []uintptr) int { return callers(max(skip, 0), pc) }

// Caller describes one frame of the calling goroutine, where frame 0 is the caller of Caller.
func Caller(skip int) (pc uintptr, file string, line int, ok bool) {
	var location [1]uintptr
	var info frameInfo
	if callers(max(skip+1, 0), location[:]) == 0 || !describeFrame(location[0]-1, &info) {
		return 0, "", 0, false
	}
	return location[0] - 1, cString(info.file), int(info.line), true
}

// Stack writes the calling goroutine's traceback to buf, followed by all others if all is set, and returns its length.
func Stack(buf []byte, all bool) int { return formatStacks(unsafe.SliceData(buf), len(buf), all) }

// Frames turns the result of Callers into names and positions.
type Frames struct{ locations []uintptr }

// Frame describes one call. Func is nil for a call that was inlined.
type Frame struct {
	PC        uintptr
	Func      *Func
	Function  string
	File      string
	Line      int
	startLine int
	Entry     uintptr
}

func CallersFrames(callers []uintptr) *Frames { return &Frames{callers} }

// Next returns the next frame, and whether another follows it.
func (frames *Frames) Next() (frame Frame, more bool) {
	var info frameInfo
	if !frames.skipUnknown(&info) {
		return Frame{}, false
	}
	frame = Frame{
		PC: frames.locations[0] - 1, Entry: info.entry, Function: cString(info.function),
		File: cString(info.file), Line: int(info.line), startLine: int(info.startLine),
	}
	if info.flags&frameInlined == 0 {
		frame.Func = &Func{info.function, info.entry}
	}
	frames.locations = frames.locations[1:]
	return frame, frames.skipUnknown(&info)
}

func (frames *Frames) skipUnknown(next *frameInfo) bool {
	for ; len(frames.locations) > 0; frames.locations = frames.locations[1:] {
		if describeFrame(frames.locations[0]-1, next) {
			return true
		}
	}
	return false
}

// Func describes a function of the running program.
type Func struct {
	name  *byte
	entry uintptr
}

// FuncForPC returns the innermost function at pc, or nil.
func FuncForPC(pc uintptr) *Func {
	var info frameInfo
	if !describeFrame(pc, &info) {
		return nil
	}
	return &Func{info.function, info.entry}
}

func (f *Func) Name() string {
	if f == nil {
		return ""
	}
	return cString(f.name)
}

func (f *Func) Entry() uintptr { return f.entry }

func (f *Func) FileLine(pc uintptr) (file string, line int) {
	var info frameInfo
	if !describeFrame(pc, &info) {
		return "?", 0
	}
	return cString(info.file), int(info.line)
}

func frameStartLine(frame *Frame) int { return frame.startLine }
