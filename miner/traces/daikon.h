#pragma once

#include <absl/container/flat_hash_map.h>

#include <set>

#include "core/line_reader.h"
#include "traces/trace_sink.h"

namespace heddle {

/// Streams Daikon's `.dtrace` files, with the declarations in them or in a `.decls` file before.
///
/// An event is the exit of a method of one class, with :TRUE or :FALSE for a boolean result. Exits
/// are grouped by `this` within a file, and a trace starts at its last constructor. The values are
/// the fields of `this`, and the lengths of those that are arrays or strings.
class DaikonReader {
 public:
  /// With no `class_name`, the files must have objects of one class only.
  DaikonReader(std::string class_name, const TraceSink& sink)
      : wanted_(std::move(class_name)), sink_(sink) {}

  void read(LineReader& reader);
  /// Throws if files were read, and none had an object of the class.
  void finish() const;

 private:
  struct Declaration {
    absl::flat_hash_map<std::string, std::string> types;  ///< Of `return` and of the fields.
    std::size_t variables = 0;                            ///< Those that each record gives.
  };
  struct Object {
    Trace events;
    std::vector<ValuationId> history;
    std::size_t line;
  };

  void read_declaration(LineReader& reader, std::string_view point);
  void read_old_declaration(LineReader& reader);
  void read_record(LineReader& reader, const std::string& point);
  bool is_followed(std::string_view class_name, const Location& where);
  void note_value(std::string_view name, std::string_view text, std::string_view type,
                  const Location& where);

  std::string wanted_;
  const TraceSink& sink_;
  std::string followed_;
  std::set<std::string, std::less<>> classes_;
  bool has_read_ = false;
  absl::flat_hash_map<std::string, Declaration> declarations_;
  absl::flat_hash_map<std::string, std::size_t> addresses_;
  std::vector<Object> objects_;
  std::vector<std::int64_t> values_;
};

}  // namespace heddle
