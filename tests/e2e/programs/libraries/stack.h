#include <cassert>

template <class Item>
class Stack {
 public:
  Stack() {}
  ~Stack() {}
  void push(const Item& item) {
    assert(!full());
    items_[size_++] = item;
  }
  Item pop() {
    assert(!empty());
    return items_[--size_];
  }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == 4; }

 private:
  Item items_[4];
  int size_ = 0;
};
