#include "traces/abbadingo.h"

#include <absl/strings/str_split.h>

#include "core/text.h"

namespace heddle {
namespace {

/// FlexFringe puts attributes after a colon.
std::optional<std::size_t> count_in(std::string_view word) {
  return parse_number<std::size_t>(word.substr(0, word.find(':')));
}

bool is_header(std::span<const std::string_view> words) {
  return words.size() == 2 && count_in(words[0]) && count_in(words[1]);
}

bool is_skipped(std::string_view line) { return trim(line).empty() || trim(line).starts_with('#'); }

}  // namespace

bool looks_like_abbadingo(std::string_view lines, bool is_likely) {
  bool has_header = false;
  for (const absl::string_view piece : absl::StrSplit(to_absl(lines), '\n')) {
    const std::string_view line(piece.data(), piece.size());
    if (is_skipped(line)) continue;
    const std::vector<std::string_view> words = split_words(line);
    if (has_header)
      return words.size() >= 2 &&
             (count_in(words[1]) == words.size() - 2 ||
              (line.end() == lines.end() && count_in(words[1]) > words.size()));
    if (!is_header(words) || is_likely) return is_header(words);
    has_header = true;
  }
  return false;
}

void read_abbadingo(LineReader& reader, const ReadOptions& options, const TraceSink& sink) {
  const Location& where = reader.where();
  std::optional<std::string_view> line;
  while ((line = reader.next()) && is_skipped(*line)) continue;
  const std::vector<std::string_view> header = split_words(line.value_or(""));
  if (!is_header(header))
    throw Error(where, "expected the number of traces and the number of symbols");
  const std::size_t declared = *count_in(header[0]);
  const bool has_attributes = header[1].find(':') != std::string_view::npos;

  // Whether these are counterexamples shows only once a trace with the label 1 has come.
  std::vector<std::string> doubtful;
  std::vector<std::size_t> doubtful_lines;
  bool has_examples = false;
  std::size_t count = 0;
  std::size_t kept = 0;
  Trace trace;
  const auto take = [&](std::string_view rest, const Location& place) {
    const std::optional<std::size_t> length = count_in(take_word(rest));
    trace.clear();
    for (auto word = take_word(rest); !word.empty(); word = take_word(rest))
      trace.push_back(sink.alphabet.intern(
          has_attributes ? word.substr(0, word.find_first_of(":/")) : word, place));
    if (length != trace.size())
      throw Error(place, "expected a label, a length and that many symbols, but there are {}",
                  trace.size());
    if (trace.empty()) return;
    sink.take({trace, {}, place});
    ++kept;
  };
  while ((line = reader.next())) {
    if (is_skipped(*line)) continue;
    if (++count > declared)
      throw Error(where, "the header declares only {}", counted(declared, "trace"));
    const std::string_view label = take_word(*line);
    has_examples = has_examples || label == "1";
    if (label != "0") {
      take(*line, where);
    } else if (!has_examples) {
      doubtful.emplace_back(*line);
      doubtful_lines.push_back(where.line);
    }
  }
  if (count < declared)
    throw Error(where, "the file ends after {} of {}", count, counted(declared, "trace"));
  for (std::size_t i = 0; i < doubtful.size() && !has_examples; ++i)
    take(doubtful[i], {where.file, doubtful_lines[i]});
  if (kept == 0) throw Error(Location{where.file}, "no traces: the file is empty of events");
  if (kept < count)
    options.note(fmt::format("{}: left out {}: empty, or marked 0 as counterexamples", where.file,
                             counted(count - kept, "trace")));
}

}  // namespace heddle
