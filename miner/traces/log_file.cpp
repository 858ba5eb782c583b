#include "traces/log_file.h"

#include <re2/re2.h>

#include <list>

#include "core/text.h"

namespace heddle {
namespace {

re2::StringPiece piece(std::string_view text) { return {text.data(), text.size()}; }

/// Takes Java's groups too, and Synoptic's (?<TYPE>) for a word and (?<TYPE=>name) for a constant.
class Pattern {
 public:
  Pattern(const std::string& text, const ReadOptions& options)
      : regex_(translate(text), RE2::Quiet) {
    if (!regex_.ok()) throw Error("the pattern '{}' is wrong: {}", text, regex_.error());
    groups_.resize(static_cast<std::size_t>(regex_.NumberOfCapturingGroups()) + 1);
    const bool has_own_event = options.event_columns != ReadOptions().event_columns;
    for (const std::string& name : options.object_columns) {
      if (has(name)) objects_.push_back(source_of(name));
      if (!has(name) && options.object_columns != ReadOptions().object_columns) missing_ = name;
    }
    for (const std::string& name :
         has_own_event || has("event") ? options.event_columns : std::vector<std::string>{"TYPE"}) {
      if (has(name)) events_.push_back(source_of(name));
    }
    if (events_.empty()) missing_ = options.event_columns[0];
    for (const std::string_view name : kTimeColumns) {
      if (has(std::string(name))) time_ = {name, source_of(std::string(name))};
    }
  }

  void require_groups() const {
    if (!missing_.empty())
      throw Error("the pattern '{}' has no group (?<{}>...)", regex_.pattern(), missing_);
  }

  bool match(std::string_view line, Row& row, const Location& where) {
    if (!regex_.Match(piece(line), 0, line.size(), RE2::UNANCHORED, groups_.data(),
                      static_cast<int>(groups_.size())))
      return false;
    row.clear();
    for (const Source& source : objects_) row.add_to_object(text_of(source));
    for (const Source& source : events_) row.add_to_event(text_of(source));
    if (time_) row.set_time(time_->first, text_of(time_->second), where);
    return true;
  }

 private:
  /// A group, or else a constant.
  struct Source {
    int group;
    std::string constant;
  };

  std::string translate(std::string text) {
    static const RE2 kConstant(R"(\(\?P?<(\w+)=>([^)]*)\))");
    for (std::string name, value; RE2::PartialMatch(text, kConstant, &name, &value);) {
      constants_[name] = value;
      RE2::Replace(&text, kConstant, "");
    }
    RE2::GlobalReplace(&text, R"(\(\?P?<(\w+)>\))", R"((?P<\1>\\S+))");
    RE2::GlobalReplace(&text, R"(\(\?<(\w+)>)", R"((?P<\1>)");
    return text;
  }

  bool has(const std::string& name) const {
    return constants_.contains(name) || regex_.NamedCapturingGroups().contains(name);
  }

  Source source_of(const std::string& name) const {
    return constants_.contains(name) ? Source{0, constants_.at(name)}
                                     : Source{regex_.NamedCapturingGroups().at(name)};
  }

  std::string_view text_of(const Source& source) const {
    const re2::StringPiece group = groups_[static_cast<std::size_t>(source.group)];
    return source.group == 0 ? source.constant : std::string_view(group.data(), group.size());
  }

  std::map<std::string, std::string> constants_;
  RE2 regex_;
  std::vector<re2::StringPiece> groups_;
  std::vector<Source> objects_;
  std::vector<Source> events_;
  std::optional<std::pair<std::string_view, Source>> time_;
  std::string missing_;
};

enum class Line : std::uint8_t { kEvent, kSeparator, kOther };

/// Calls `visit(kind, line, row)` for each line that is not empty.
template <class Visit>
void for_each_line(LineReader& reader, const ReadOptions& options, Visit visit) {
  if (options.patterns.empty())
    throw Error(Location{reader.where().file},
                "a log needs --regex, as in '(?<object>\\d+) (?<event>\\w+)'");
  std::list<Pattern> patterns;
  for (const std::string& text : options.patterns)
    patterns.emplace_back(text, options).require_groups();
  Pattern separator(options.separator, {});
  Row row;
  while (const auto line = reader.next()) {
    const auto matches = [&](Pattern& pattern) {
      return pattern.match(*line, row, reader.where());
    };
    if (!options.separator.empty() && matches(separator)) {
      visit(Line::kSeparator, *line, row);
    } else if (!trim(*line).empty()) {
      visit(std::ranges::any_of(patterns, matches) ? Line::kEvent : Line::kOther, *line, row);
    }
  }
}

}  // namespace

void read_log(LineReader& reader, const ReadOptions& options, const TraceSink& sink) {
  RowGrouper grouper(sink);
  const Location& where = reader.where();
  std::array<std::size_t, 3> counts{};
  for_each_line(reader, options, [&](Line kind, std::string_view /*line*/, const Row& row) {
    ++counts[index(kind)];
    if (kind == Line::kEvent) grouper.add(row, where);
    if (kind == Line::kSeparator) grouper.end_objects(where.file);
  });
  const auto [events, separators, others] = counts;
  if (events == 0)
    throw Error(Location{where.file}, "no traces: no pattern matches a line; try --preview");
  grouper.finish(where.file);
  if (others > 0)
    options.note(fmt::format("{}: no pattern matches {} of {}; --preview shows some", where.file,
                             with_commas(others), counted(events + separators + others, "line")));
}

std::string preview_log(LineReader& reader, const ReadOptions& options) {
  constexpr std::array<std::size_t, 3> kMostShown{15, 3, 10};
  constexpr std::size_t kWidest = 120;
  std::array<std::size_t, 3> counts{};
  std::string text;
  for_each_line(reader, options, [&](Line kind, std::string_view line, const Row& row) {
    if (counts[index(kind)]++ >= kMostShown[index(kind)]) return;
    const std::array<std::string, 3> meanings{
        fmt::format("{}{}{}", row.event, row.object.empty() ? "" : " on ", row.object), "separator",
        fmt::format("no match: {}", line.substr(0, kWidest))};
    text += fmt::format("{}: {}\n", reader.where().text(), meanings[index(kind)]);
  });
  return text + fmt::format("{}: {}, {}, {} without a match\n", reader.where().file,
                            counted(counts[0], "event"), counted(counts[1], "separator"),
                            counted(counts[2], "line"));
}

}  // namespace heddle
