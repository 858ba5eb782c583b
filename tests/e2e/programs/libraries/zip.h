#include <cassert>
#include <string>

namespace zip {

class Writer {
 public:
  explicit Writer(const std::string& path) : path_(path) {}
  void begin_entry(const std::string& name) {
    assert(!in_entry_ && !finished_);
    in_entry_ = true;
  }
  void write(const void* bytes, std::size_t count) { assert(in_entry_); }
  void end_entry() {
    assert(in_entry_);
    in_entry_ = false;
    ++entries_;
  }
  void finish() {
    assert(!in_entry_ && !finished_ && entries_ > 0);
    finished_ = true;
  }

 private:
  std::string path_;
  bool in_entry_ = false;
  bool finished_ = false;
  int entries_ = 0;
};

}  // namespace zip
