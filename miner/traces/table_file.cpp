#include "traces/table_file.h"

#include <absl/strings/str_split.h>
#include <csv.h>

#include "core/text.h"

namespace heddle {
namespace {

constexpr std::size_t kMostTitleLines = 20;
constexpr std::size_t kMostRowBytes = std::size_t{16} << 20;

class CellParser {
 public:
  explicit CellParser(char separator) {
    csv_init(&parser_, CSV_STRICT_FINI);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser_, 1 << 16);
  }
  ~CellParser() { csv_free(&parser_); }
  CellParser(const CellParser&) = delete;
  CellParser& operator=(const CellParser&) = delete;

  /// False if a quoted cell goes on in the next line.
  bool parse(std::string_view line) {
    if (!is_open_) count_ = 0;
    is_open_ = !trim(line).empty() || is_open_;
    for (const std::string_view text : {line, std::string_view("\n")})
      csv_parse(&parser_, text.data(), text.size(), add_cell, end_row, this);
    return !is_open_;
  }

  std::span<const std::string> cells() const { return std::span(cells_).first(count_); }

 private:
  static void add_cell(void* text, std::size_t length, void* self) {
    auto& parser = *static_cast<CellParser*>(self);
    if (parser.count_ == parser.cells_.size()) parser.cells_.emplace_back();
    parser.cells_[parser.count_++] = trim({static_cast<const char*>(text), length});
  }
  static void end_row(int /*terminator*/, void* self) {
    static_cast<CellParser*>(self)->is_open_ = false;
  }

  csv_parser parser_{};
  std::vector<std::string> cells_;
  std::size_t count_ = 0;
  bool is_open_ = false;
};

struct Header {
  char separator;
  std::vector<std::string> cells;
  std::vector<std::size_t> objects;
  std::vector<std::size_t> events;

  std::vector<std::size_t> find(std::string_view name) const {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (equals_ignoring_case(cells[i], name)) found.push_back(i);
    }
    return found;
  }
};

std::optional<Header> parse_header(std::string_view line, const ReadOptions& options) {
  for (const char separator : {',', ';', '\t', '|'}) {
    CellParser parser(separator);
    parser.parse(line);
    Header header{separator, {parser.cells().begin(), parser.cells().end()}};
    const auto find_all = [&](const std::vector<std::string>& names,
                              std::vector<std::size_t>& columns) {
      return std::ranges::all_of(names, [&](const std::string& name) {
        std::ranges::copy(header.find(name), std::back_inserter(columns));
        return !header.find(name).empty();
      });
    };
    if (find_all(options.object_columns, header.objects) &&
        find_all(options.event_columns, header.events))
      return header;
  }
  return std::nullopt;
}

Header read_header(LineReader& reader, const ReadOptions& options) {
  Location first = reader.where();
  for (std::size_t titles = 0; titles < kMostTitleLines;) {
    const auto line = reader.next();
    if (!line) break;
    if (trim(*line).empty()) continue;
    if (titles++ == 0) first = reader.where();
    const std::optional<Header> header = parse_header(*line, options);
    if (!header) continue;
    if (header->objects.size() + header->events.size() >
        options.object_columns.size() + options.event_columns.size())
      throw Error(reader.where(),
                  "two columns have the same name; rename the one that is not meant");
    return *header;
  }
  throw Error(first,
              "no header has the columns {} and {}; name yours with --object-column and "
              "--event-column, or give --format traces "
              "if each row is a trace",
              listed(options.object_columns, "and"), listed(options.event_columns, "and"));
}

}  // namespace

bool has_table_header(std::string_view lines, const ReadOptions& options) {
  std::size_t count = 0;
  for (const absl::string_view line :
       absl::StrSplit(to_absl(lines), '\n', absl::SkipWhitespace())) {
    if (++count > kMostTitleLines) break;
    if (parse_header(trim({line.data(), line.size()}), options)) return true;
  }
  return false;
}

void read_table(LineReader& reader, const ReadOptions& options, const TraceSink& sink) {
  const Header header = read_header(reader, options);
  const auto* const unit = std::ranges::find_if(
      kTimeColumns, [&](std::string_view name) { return !header.find(name).empty(); });
  const std::size_t time_column = unit != kTimeColumns.end() ? header.find(*unit)[0] : 0;
  CellParser parser(header.separator);
  RowGrouper grouper(sink);
  Row row;
  Location where = reader.where();
  while (auto line = reader.next()) {
    where.line = reader.where().line;
    for (std::size_t bytes = 0; !parser.parse(*line); bytes += line->size() + 1) {
      line = reader.next();
      if (!line || bytes > kMostRowBytes)
        throw Error(where, "a quote opens here and does not close");
    }
    std::span<const std::string> cells = parser.cells();
    while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
    if (cells.empty() || std::ranges::equal(parser.cells(), header.cells)) continue;
    if (cells.size() > header.cells.size())
      throw Error(
          where, "this row has {} and the header {}; put a cell that holds the separator in quotes",
          counted(cells.size(), "cell"), header.cells.size());
    const auto cell = [&](std::size_t column) {
      return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
    };
    row.clear();
    for (const std::size_t column : header.objects) row.add_to_object(cell(column));
    for (const std::size_t column : header.events) row.add_to_event(cell(column));
    if (unit != kTimeColumns.end()) row.set_time(*unit, cell(time_column), where);
    if (row.object.empty()) throw Error(where, "this row has no object");
    grouper.add(row, where);
  }
  grouper.finish(where.file);
}

}  // namespace heddle
