#include "chan/chan.h"

namespace {

const gort::Hchan* bufferedOrNull(const gort_chan* ch) {
  return ch != nullptr && !ch->isTimer ? static_cast<const gort::Hchan*>(ch) : nullptr;
}

}  // namespace

gort_chan* gort_chan_create(size_t elem_size, size_t capacity) { return gort::createChan(elem_size, capacity); }

void gort_chan_release(gort_chan* ch) { gort::releaseChan(ch); }

gort_chan* gort_chan_make(const gort_type* elem, size_t capacity) { return gort::makechan(elem, capacity); }

gort_status gort_chan_send(gort_chan* ch, const void* elem) { return gort::chansend(ch, elem, true); }

gort_status gort_chan_recv(gort_chan* ch, void* elem) { return gort::chanrecv(ch, elem, true); }

gort_status gort_chan_try_send(gort_chan* ch, const void* elem) { return gort::chansend(ch, elem, false); }

gort_status gort_chan_try_recv(gort_chan* ch, void* elem) { return gort::chanrecv(ch, elem, false); }

gort_status gort_chan_close(gort_chan* ch) { return gort::closechan(ch); }

size_t gort_chan_len(const gort_chan* any) {
  gort::syncPoint();
  const gort::Hchan* ch = bufferedOrNull(any);
  return ch != nullptr ? ch->count.load(std::memory_order_acquire) : 0;
}

size_t gort_chan_cap(const gort_chan* any) {
  const gort::Hchan* ch = bufferedOrNull(any);
  return ch != nullptr ? ch->capacity : 0;
}

gort_select_result gort_select(const gort_select_case* cases, size_t count, bool block) {
  return gort::selectgo(cases, count, block);
}
