#include "api/monitor_head.h"

#include "core/json.h"
#include "core/line_reader.h"
#include "runtime/names.h"

namespace heddle::api {

MonitorHead read_monitor_head(const std::string& header) {
  LineReader reader(header);
  const std::string_view line = reader.next().value_or("");
  const std::string_view mark = wire::kMonitorMark;
  const auto refusal = [&] {
    return Error(reader.where(), "this is not a monitor as this 'heddle export' writes it");
  };
  if (!line.starts_with(mark)) throw refusal();
  try {
    const auto json =
        parse_json(line.substr(mark.size(), line.rfind("*/") - mark.size()), reader.where());
    if (json.at("events").empty()) throw refusal();
    return {json.at("protocol"), json.at("prefix"), json.at("events"), json.at("hashes"),
            json.at("deadlines")};
  } catch (const nlohmann::json::exception&) {
    throw refusal();
  }
}

}  // namespace heddle::api
