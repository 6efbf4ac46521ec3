// Intrusive lists. They own nothing and are valid when zero.
#pragma once

#include <cstddef>

namespace gort {

// Last in, first out, through the member `Link`.
template <class T, T* T::* Link>
class Stack {
 public:
  bool empty() const { return top_ == nullptr; }
  size_t size() const { return size_; }
  T* top() const { return top_; }

  void push(T* item) {
    item->*Link = top_;
    top_ = item;
    size_++;
  }
  // Null when empty.
  T* pop() {
    T* item = top_;
    if (item == nullptr) return nullptr;
    top_ = item->*Link;
    size_--;
    return item;
  }

 private:
  T* top_ = nullptr;
  size_t size_ = 0;
};

// First in, first out, through the member `Link`.
template <class T, T* T::* Link>
class Queue {
 public:
  bool empty() const { return head_ == nullptr; }
  size_t size() const { return size_; }
  T* front() const { return head_; }

  void push(T* item) {
    item->*Link = nullptr;
    (head_ != nullptr ? tail_->*Link : head_) = item;
    tail_ = item;
    size_++;
  }
  // Null when empty.
  T* pop() {
    T* item = head_;
    if (item == nullptr) return nullptr;
    head_ = item->*Link;
    size_--;
    return item;
  }

 private:
  T* head_ = nullptr;
  T* tail_ = nullptr;  // Meaningless when empty.
  size_t size_ = 0;
};

// Doubly linked through the members `Next` and `Previous`.
template <class T, T* T::* Next, T* T::* Previous>
class List {
 public:
  bool empty() const { return head_ == nullptr; }
  T* front() const { return head_; }
  T* back() const { return tail_; }

  void pushBack(T* item) { link(tail_, item, nullptr); }
  void pushFront(T* item) { link(nullptr, item, head_); }
  void remove(T* item) {
    T* previous = item->*Previous;
    T* next = item->*Next;
    (previous != nullptr ? previous->*Next : head_) = next;
    (next != nullptr ? next->*Previous : tail_) = previous;
  }
  // Null when empty.
  T* popFront() {
    T* item = head_;
    if (item != nullptr) remove(item);
    return item;
  }

 private:
  void link(T* previous, T* item, T* next) {
    item->*Previous = previous;
    item->*Next = next;
    (previous != nullptr ? previous->*Next : head_) = item;
    (next != nullptr ? next->*Previous : tail_) = item;
  }

  T* head_ = nullptr;
  T* tail_ = nullptr;
};

}  // namespace gort
