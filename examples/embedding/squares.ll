; A goroutine, a channel, a timer and a select, written by hand: what a compiler has to emit.
;
;   clang-22 squares.ll $(pkg-config --libs gort) -o squares
;
; A worker sends three squares. main prints what arrives, until nothing has come for half a second.

target triple = "x86_64-pc-linux-gnu"

%gort_select_case = type { ptr, ptr, i64 }  ; channel, element, direction
%gort_select_result = type { i64, i32 }     ; index, status

declare i32 @gort_start(ptr)
declare void @gort_run(ptr, ptr)
declare void @gort_shutdown()
declare void @gort_newproc(ptr, ptr, i64)
declare ptr @gort_chan_create(i64, i64)
declare void @gort_chan_release(ptr)
declare i32 @gort_chan_send(ptr, ptr)
declare %gort_select_result @gort_select(ptr, i64, i1 zeroext)
declare i64 @gort_timer_now()
declare ptr @gort_timer_create_chan(ptr)
declare ptr @gort_timer_chan(ptr)
declare zeroext i1 @gort_modtimer(ptr, i64, i64)
declare void @gort_timer_release(ptr)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)

@square_format = private constant [12 x i8] c"square %ld\0A\00"
@timeout_text = private constant [8 x i8] c"timeout\00"

define internal void @worker(ptr %squares) {
entry:
  %element = alloca i64
  br label %loop

loop:
  %n = phi i64 [ 1, %entry ], [ %next, %loop ]
  %square = mul i64 %n, %n
  store i64 %square, ptr %element
  call i32 @gort_chan_send(ptr %squares, ptr %element)
  %next = add i64 %n, 1
  %more = icmp sle i64 %next, 3
  br i1 %more, label %loop, label %done

done:
  ret void
}

define internal void @first_goroutine(ptr %unused) {
entry:
  %element = alloca i64
  %cases = alloca [2 x %gort_select_case]
  %squares = call ptr @gort_chan_create(i64 8, i64 0)
  %timer = call ptr @gort_timer_create_chan(ptr null)
  %ticks = call ptr @gort_timer_chan(ptr %timer)

  ; With a size of 0, the goroutine gets the pointer itself and not a copy of what it points to.
  call void @gort_newproc(ptr @worker, ptr %squares, i64 0)

  ; Both cases receive (direction 2). The second discards its element.
  %on_square = insertvalue %gort_select_case { ptr null, ptr null, i64 2 }, ptr %squares, 0
  %into_element = insertvalue %gort_select_case %on_square, ptr %element, 1
  store %gort_select_case %into_element, ptr %cases
  %on_tick = insertvalue %gort_select_case { ptr null, ptr null, i64 2 }, ptr %ticks, 0
  %second = getelementptr %gort_select_case, ptr %cases, i64 1
  store %gort_select_case %on_tick, ptr %second
  br label %wait

wait:
  %now = call i64 @gort_timer_now()
  %deadline = add i64 %now, 500000000
  call i1 @gort_modtimer(ptr %timer, i64 %deadline, i64 0)
  %result = call %gort_select_result @gort_select(ptr %cases, i64 2, i1 zeroext true)
  %index = extractvalue %gort_select_result %result, 0
  %arrived = icmp eq i64 %index, 0
  br i1 %arrived, label %print, label %timeout

print:
  %square = load i64, ptr %element
  call i32 (ptr, ...) @printf(ptr @square_format, i64 %square)
  br label %wait

timeout:
  call i32 @puts(ptr @timeout_text)
  call void @gort_timer_release(ptr %timer)
  call void @gort_chan_release(ptr %squares)
  ret void
}

define i32 @main() {
entry:
  %status = call i32 @gort_start(ptr null)
  %started = icmp eq i32 %status, 0
  br i1 %started, label %run, label %failed

run:
  call void @gort_run(ptr @first_goroutine, ptr null)
  call void @gort_shutdown()
  ret i32 0

failed:
  ret i32 1
}
