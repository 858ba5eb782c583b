#include "traces/trace_file.h"

#include "core/line_reader.h"
#include "core/text.h"

namespace heddle {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::string_view kVersionPrefix = "# heddle traces ";

/// Where a spreadsheet's cell separator stands in `word`. Inside brackets it is part of a name,
/// as in `map<K,V>::at` and `seek(SET,0)`.
std::size_t find_separator(std::string_view word) {
  int depth = 0;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const char c = word[i];
    if (c == '(' || c == '<' || c == '[') ++depth;
    if ((c == ')' || c == '>' || c == ']') && depth > 0) --depth;
    if ((c == ',' || c == ';') && depth == 0 && !word.substr(0, i).ends_with("operator")) return i;
  }
  return std::string_view::npos;
}

class TraceParser {
 public:
  TraceParser(Alphabet& alphabet, const Location& where) : alphabet_(alphabet), where_(where) {}

  /// The trace on `line`; empty if it has no event.
  TraceView parse(std::string_view line) {
    trace_.clear();
    started_ = ended_ = false;
    for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
      if (const auto known = alphabet_.find(word)) {
        add(*known);
      } else if (word.front() == '#') {
        break;
      } else {
        add_unknown(word);
      }
    }
    if (started_ && !ended_) throw Error(where_, "<START> has no <END>; is the file cut short?");
    if (trace_.size() == 1 && trace_[0] == kGap) trace_.clear();
    return trace_;
  }

  bool had_markers() const { return started_; }

 private:
  void add(EventId event) {
    if (ended_) throw Error(where_, "an event follows <END>; put one trace on each line");
    if (event != kGap || trace_.empty() || trace_.back() != kGap) trace_.push_back(event);
  }

  void add_unknown(std::string_view word) {
    for (;;) {
      const std::size_t separator = find_separator(word);
      add_cell(word.substr(0, separator));
      if (separator == std::string_view::npos) return;
      word.remove_prefix(separator + 1);
    }
  }

  void add_cell(std::string_view cell) {
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = cell.substr(1, cell.size() - 2);
    }
    if (cell.empty()) return;
    if (equals_ignoring_case(cell, kStartName)) {
      if (started_ || !trace_.empty()) {
        throw Error(where_, "<START> stands inside a trace; put one trace on each line");
      }
      started_ = true;
    } else if (equals_ignoring_case(cell, kEndName)) {
      ended_ = true;
    } else if (cell.front() == '"') {
      throw Error(where_, "a quote opens at {} and does not close; events hold no blanks", cell);
    } else {
      add(cell == kGapName ? kGap : alphabet_.intern(cell, where_));
    }
  }

  Alphabet& alphabet_;
  const Location& where_;
  Trace trace_;
  bool started_ = false;
  bool ended_ = false;
};

/// Notices a title: a bare first line, then one between markers that shares no event with it.
class TitleGuard {
 public:
  void see(TraceView trace, bool has_markers, const Location& where) {
    if (!watching_) return;
    if (bare_.empty()) first_ = where;
    const bool shares_event =
        std::find_first_of(trace.begin(), trace.end(), bare_.begin(), bare_.end()) != trace.end();
    if (has_markers && !bare_.empty() && !shares_event) {
      throw Error(first_,
                  "this looks like a title, since line {} is between <START> and <END> and this "
                  "one is not; begin it with '#', or add the markers",
                  where.line);
    }
    watching_ = !has_markers && !shares_event && bare_.size() + trace.size() <= kLongestTitle;
    if (watching_) bare_.insert(bare_.end(), trace.begin(), trace.end());
  }

 private:
  static constexpr std::size_t kLongestTitle = 64;

  bool watching_ = true;
  Trace bare_;
  Location first_;
};

}  // namespace

void read_traces(const std::string& path, Alphabet& alphabet, const TraceVisitor& visit) {
  LineReader reader(path);
  TraceParser parser(alphabet, reader.where());
  TitleGuard titles;
  bool found_any = false;
  while (const auto line = reader.next()) {
    require_version(*line, kVersionPrefix, kFormatVersion, reader.where());
    const TraceView trace = parser.parse(*line);
    if (trace.empty()) continue;
    titles.see(trace, parser.had_markers(), reader.where());
    found_any = true;
    visit(trace, reader.where());
  }
  if (!found_any)
    throw Error(Location{reader.where().file}, "no traces: the file is empty of events");
}

std::string format_trace(TraceView trace, const Alphabet& alphabet) {
  std::string line;
  for (const EventId event : trace) {
    if (!line.empty()) line += ' ';
    line += alphabet.name(event);
  }
  return line + '\n';
}

}  // namespace heddle
