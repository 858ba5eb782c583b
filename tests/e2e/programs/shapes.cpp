#include "shapes.h"

#include <coroutine>

ds::Padding::~Padding() = default;

namespace {

struct Brush : ds::Pen {
  void draw() override {}
};

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

Task fill() {
  ds::Bag<std::string> bag;
  co_await std::suspend_always();
  bag.put("x");
}

void use(ds::Pen& pen) {
  pen.draw();
  try {
    pen.write("");
  } catch (const std::invalid_argument&) {
    pen << static_cast<int>(pen.name().size());
  }
}

}  // namespace

int main() {
  {
    ds::Pen pen;
    if (pen && !pen.raised()) use(pen);
    const ds::Pen other(std::move(pen));
  }
  std::unique_ptr<ds::Pen> brush = std::make_unique<Brush>();
  brush->draw();
  void (ds::Pen::*write)(int) = &ds::Pen::write;
  (*brush.*write)(1);
  brush.reset();
  fill().handle.resume();
  return ds::Flagged().raised() ? 1 : 0;
}
