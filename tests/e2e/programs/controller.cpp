#include <heddle/event.h>
#include <unistd.h>

namespace plant {
struct {
  int padding;
  bool is_hot : 1;
} oven;
}  // namespace plant

class Controller {
 public:
  void dispatch() {
    if (++polls_ % 3 == 0) set_state(state_ == kIdle ? kBusy : kIdle);
  }

 private:
  enum State : unsigned char { kIdle, kBusy };

  void set_state(State state) { plant::oven.is_hot = (state_ = state) == kBusy; }

  int polls_ = 0;
  State state_ = kIdle;
};

int main() {
  Controller controller;
  for (int i = 0; i < 7; ++i) controller.dispatch();
  HEDDLE_EVENT("controller", "request", &controller);  // request
  usleep(60'000);
  HEDDLE_EVENT("controller", "answer", &controller);
}
