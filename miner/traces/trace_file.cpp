#include "traces/trace_file.h"

#include "core/line_reader.h"
#include "core/text.h"

namespace heddle {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::string_view kVersionPrefix = "# heddle traces ";

class TraceParser {
 public:
  TraceParser(const TraceSink& sink, const Location& where)
      : alphabet_(sink.alphabet), values_(sink.values), where_(where) {}

  /// The trace on the line that begins with `part`; empty if it has no event.
  ReadTrace parse(std::string_view part, LineReader& reader) {
    trace_.clear();
    history_.clear();
    times_.clear();
    now_ = kNoTime;
    started_ = ended_ = false;
    for (bool is_comment = add_words(part); reader.line_goes_on();) {
      part = *reader.next_part();
      is_comment = is_comment || add_words(part);
    }
    if (started_ && !ended_) throw Error(where_, "<START> has no <END>; is the file cut short?");
    if (trace_.size() == 1 && trace_[0] == kGap) trace_.clear();
    if (!history_.empty()) history_.resize(trace_.size(), kNotSampled);
    return {trace_, history_, where_, times_};
  }

  bool had_markers() const { return started_; }

 private:
  /// Returns whether a comment begins.
  bool add_words(std::string_view line) {
    for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
      if (const auto known = alphabet_.find(word)) {
        add(*known);
      } else if (word.front() == '#') {
        return true;
      } else {
        add_unknown(word);
      }
    }
    return false;
  }

  void add(EventId event) {
    if (ended_) throw Error(where_, "an event follows <END>; put one trace on each line");
    if (event != kGap || trace_.empty() || trace_.back() != kGap) trace_.push_back(event);
    if (now_ != kNoTime) times_.resize(trace_.size(), now_);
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
    } else if (const auto time =
                   cell.front() == '@' ? parse_duration(cell.substr(1)) : std::nullopt) {
      if (*time < now_) throw Error(where_, "the time goes back at {}", cell);
      times_.resize(trace_.size(), kNoTime);
      now_ = *time;
    } else if (cell.front() == '"') {
      throw Error(where_, "a quote opens at {} and does not close; events hold no blanks", cell);
    } else if (cell.find('{') < cell.find('=') && cell.find('=') != std::string_view::npos) {
      add_sampled(cell);
    } else {
      add(cell == kGapName ? kGap : alphabet_.intern(cell, where_));
    }
  }

  /// "push{size=1,capacity=4}".
  void add_sampled(std::string_view cell) {
    if (!cell.ends_with('}'))
      throw Error(where_, "the values in '{}' do not end in '}}'; they hold no blanks", cell);
    const std::size_t brace = cell.find('{');
    add(alphabet_.intern(cell.substr(0, brace), where_));
    if (values_ == nullptr) return;
    history_.resize(trace_.size(), kNotSampled);
    history_.back() = values_->parse(cell.substr(brace + 1, cell.size() - brace - 2), where_);
  }

  Alphabet& alphabet_;
  ValueTable* values_;
  const Location& where_;
  Trace trace_;
  std::vector<ValuationId> history_;
  std::vector<Micros> times_;
  Micros now_ = kNoTime;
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

/// Holds back the lines of one event each with which a file begins, until its form is known.
class LoneEvents {
 public:
  explicit LoneEvents(const TraceSink& sink) : sink_(sink) {}

  /// Returns whether it kept the line.
  bool hold(const ReadTrace& trace, bool has_markers) {
    if (form_ == Form::kTraces) return false;
    if (trace.events.size() > 1 || has_markers) {
      if (form_ == Form::kTexada)
        throw Error(trace.where,
                    "lines of '--' end the traces here, so a line is one event, without blanks");
      finish(trace.where.file);
      form_ = Form::kTraces;
      return false;
    }
    events_.push_back(trace.events[0]);
    history_.push_back(trace.history.empty() ? kNotSampled : trace.history[0]);
    lines_.push_back(static_cast<std::uint32_t>(trace.where.line));
    return true;
  }

  void separate(const Location& where) {
    if (form_ == Form::kTraces)
      throw Error(where, "'--' ends a trace of one event a line, but an earlier line has several");
    form_ = Form::kTexada;
    finish(where.file);
  }

  void finish(const std::string& file) {
    const std::size_t length = form_ == Form::kTexada ? events_.size() : 1;
    for (std::size_t i = 0; i < events_.size(); i += length) {
      sink_.take({std::span(events_).subspan(i, length),
                  std::span(history_).subspan(i, length),
                  {file, lines_[i]},
                  {},
                  std::span(lines_).subspan(i, length)});
    }
    events_.clear();
    history_.clear();
    lines_.clear();
  }

 private:
  enum class Form : std::uint8_t { kNotKnown, kTraces, kTexada };

  const TraceSink& sink_;
  Form form_ = Form::kNotKnown;
  Trace events_;
  std::vector<ValuationId> history_;
  std::vector<std::uint32_t> lines_;
};

}  // namespace

void read_trace_file(LineReader& reader, const TraceSink& sink) {
  TraceParser parser(sink, reader.where());
  TitleGuard titles;
  LoneEvents lone(sink);
  bool found_any = false;
  while (const auto line = reader.next_part()) {
    require_version(*line, kVersionPrefix, kFormatVersion, reader.where());
    if (line->starts_with(kHashPrefix)) {
      const std::vector<std::string_view> words = split_words(line->substr(kHashPrefix.size()));
      if (words.size() == 2) sink.take_hash(words[0], words[1], reader.where());
    }
    if (trim(*line) == "--") {
      lone.separate(reader.where());
      continue;
    }
    const ReadTrace trace = parser.parse(*line, reader);
    if (trace.events.empty()) continue;
    titles.see(trace.events, parser.had_markers(), reader.where());
    found_any = true;
    if (!lone.hold(trace, parser.had_markers())) sink.take(trace);
  }
  if (!found_any)
    throw Error(Location{reader.where().file}, "no traces: the file is empty of events");
  lone.finish(reader.where().file);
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
