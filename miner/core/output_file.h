#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace heddle {

/// A file that appears whole, at `commit`, or not at all.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view text);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path draft_;  ///< Empty for a device or a pipe, which cannot be replaced.
  std::FILE* file_ = nullptr;
};

/// Throws unless it then exists and can be written.
void make_folder(const std::filesystem::path& folder);

void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace heddle
