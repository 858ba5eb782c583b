#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;

namespace heddle {

/// An SQLite file for several threads. Values are always bound, never spliced into a statement.
class Database {
 public:
  struct Blob {
    std::string_view bytes;
  };
  using Argument = std::variant<std::int64_t, std::string_view, Blob>;
  using Row = std::vector<std::string>;

  explicit Database(std::string path);

  std::vector<Row> run(std::string_view statement, std::initializer_list<Argument> arguments = {});
  /// Whatever `work` runs is stored, or nothing is. It survives a kill; if `is_synced`, a power cut
  /// too.
  void transact(bool is_synced, const std::function<void()>& work);

  const std::string& path() const { return path_; }

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::recursive_mutex mutex_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

/// Makes the daemon's tables in a new file. Throws if the file is of something else, or newer.
void prepare_tables(Database& database);

}  // namespace heddle
