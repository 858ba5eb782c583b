#include "commands.h"
#include "traces/folders.h"
#include "traces/log_file.h"

namespace heddle::cli {

int preview(const Words& paths, const ReadOptions& options) {
  for (const std::string& path : expand_folders(paths, options)) {
    LineReader reader(path);
    fmt::print("{}", preview_log(reader, options));
  }
  return kConforms;
}

}  // namespace heddle::cli
