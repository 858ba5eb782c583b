// Classes with all that C++ puts between a method's name and its call.
#include <memory>
#include <stdexcept>
#include <string>

namespace ds {
inline namespace v2 {

struct Padding {
  virtual ~Padding();
  long bytes[4];
};

struct Flagged {
  bool raised() const { return flag; }
  bool flag = false;
};

class Pen : public Padding, public Flagged {
 public:
  Pen() : Pen(0) {}
  explicit Pen(int) {}
  Pen(Pen&&) noexcept {}
  ~Pen() override {}
  virtual void draw() {}
  void write(int) {}
  void write(const std::string& text) {
    if (text.empty()) throw std::invalid_argument("empty");
  }
  std::string name() const { return "pen"; }
  explicit operator bool() const { return true; }
  Pen& operator<<(int) { return *this; }
};

template <class Item>
class Bag {
 public:
  Bag() {}
  ~Bag() {}
  void put(Item item) { held = std::move(item); }

 private:
  Item held;
};

struct Point {
  bool is_origin() const { return x == 0; }
  int x;
};

}  // namespace v2
}  // namespace ds
