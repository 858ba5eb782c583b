#include "traces/folders.h"

#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "core/file_names.h"
#include "core/text.h"

namespace heddle {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> kEndings{".traces", ".txt", ".csv",       ".tsv",    ".jsonl",
                                        ".ndjson", ".dat", ".abbadingo", ".dtrace", ".decls"};

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
  if (error) throw Error(Location{folder}, "cannot open: {}", error.message());
  std::erase_if(entries,
                [](const fs::path& path) { return path.filename().string().starts_with('.'); });
  // Daikon's declarations come before its traces.
  std::ranges::sort(entries, {}, [](const fs::path& path) {
    return std::pair(format_of(path) != ".decls", path);
  });
  return entries;
}

/// Its files are of different protocols, which must not be mixed.
void add_from_run(const fs::path& folder, const ReadOptions& options,
                  std::vector<std::string>& files) {
  std::vector<std::string> protocols;
  for (const fs::path& path : entries_of(folder)) {
    if (path.extension() == ".traces") protocols.push_back(path.stem());
  }
  if (options.protocol.empty() && protocols.size() > 1)
    throw Error(Location{folder}, "it holds {}; name one's file, or give --protocol",
                listed_briefly(protocols));
  for (const std::string& protocol : protocols) {
    if (options.protocol.empty() || protocol == options.protocol)
      files.push_back(folder / (protocol + ".traces"));
  }
}

void add_folder(const fs::path& folder, const ReadOptions& options,
                std::vector<std::string>& files) {
  if (fs::exists(folder / "findings.jsonl") && fs::exists(folder / "report.html"))
    return add_from_run(folder, options, files);
  for (const fs::path& path : entries_of(folder)) {
    if (fs::is_directory(fs::symlink_status(path))) {
      add_folder(path, options, files);
    } else if (fs::is_regular_file(path) && (!options.format.empty() || !options.patterns.empty() ||
                                             std::ranges::count(kEndings, format_of(path)) > 0)) {
      files.push_back(path);
    }
  }
}

}  // namespace

std::vector<std::string> expand_folders(std::span<const std::string> paths,
                                        const ReadOptions& options) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    const std::size_t before = files.size();
    if (std::error_code missing; fs::is_directory(path, missing)) {
      add_folder(path, options, files);
    } else {
      files.push_back(path);
    }
    if (files.size() == before)
      throw Error(
          Location{path},
          "no traces: no file here ends in {}, or is of the protocol; --format takes all files",
          listed(kEndings));
  }
  return files;
}

}  // namespace heddle
