#include "service/database.h"

#include <sqlite3.h>

#include "core/error.h"

namespace heddle {

Database::Database(std::string path) : path_(std::move(path)), connection_(nullptr, sqlite3_close) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open(path_.c_str(), &connection);
  connection_.reset(connection);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(connection, 2000);
}

void Database::fail() const {
  throw Error(Location{path_}, "{}", sqlite3_errmsg(connection_.get()));
}

std::vector<Database::Row> Database::run(std::string_view statement,
                                         std::initializer_list<Argument> arguments) {
  const std::scoped_lock lock(mutex_);
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), statement.data(), static_cast<int>(statement.size()),
                         &prepared, nullptr) != SQLITE_OK)
    fail();
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
  int position = 0;
  for (const Argument& argument : arguments) {
    if (const auto* number = std::get_if<std::int64_t>(&argument)) {
      sqlite3_bind_int64(prepared, ++position, *number);
    } else if (const auto* text = std::get_if<std::string_view>(&argument)) {
      sqlite3_bind_text64(prepared, ++position, text->data(), text->size(), SQLITE_STATIC,
                          SQLITE_UTF8);
    } else {
      const std::string_view bytes = std::get<Blob>(argument).bytes;
      sqlite3_bind_blob64(prepared, ++position, bytes.data(), bytes.size(), SQLITE_STATIC);
    }
  }
  std::vector<Row> rows;
  for (int status = 0; (status = sqlite3_step(prepared)) != SQLITE_DONE;) {
    if (status != SQLITE_ROW) fail();
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
      const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(prepared, column));
      row.emplace_back(bytes, bytes + sqlite3_column_bytes(prepared, column));
    }
  }
  return rows;
}

void Database::transact(bool is_synced, const std::function<void()>& work) {
  const std::scoped_lock lock(mutex_);
  run(is_synced ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    // A full disk may have rolled it back already.
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void prepare_tables(Database& database) {
  constexpr int kVersion = 1;
  constexpr int kApplication = 0x48444C45;  // "HDLE"
  // The write-ahead log then needs no shared file, which a full disk could not give.
  database.run("PRAGMA locking_mode = EXCLUSIVE");
  const auto read = [&](const char* statement) { return std::stoi(database.run(statement)[0][0]); };
  const bool is_new = read("SELECT count(*) FROM sqlite_schema") == 0;
  if (!is_new && read("PRAGMA application_id") != kApplication)
    throw Error(Location{database.path()}, "this is not a Heddle daemon's state");
  if (const int version = read("PRAGMA user_version"); version > kVersion)
    throw Error(Location{database.path()}, "a newer Heddle wrote this state, in format {}",
                version);
  database.run("PRAGMA journal_mode = WAL");
  database.run("PRAGMA journal_size_limit = 8000000");
  if (!is_new) return;
  database.transact(true, [&] {
    database.run(fmt::format("PRAGMA application_id = {}", kApplication));
    database.run(fmt::format("PRAGMA user_version = {}", kVersion));
    database.run("CREATE TABLE services (service TEXT PRIMARY KEY, is_on INTEGER, one_in INTEGER)");
    database.run(
        "CREATE TABLE models (service TEXT, protocol TEXT, version INTEGER, origin TEXT, made_at "
        "INTEGER, model TEXT, PRIMARY KEY (service, protocol, version))");
    database.run(
        "CREATE TABLE promotions (id INTEGER PRIMARY KEY, service TEXT, protocol TEXT, version "
        "INTEGER)");
    database.run(
        "CREATE TABLE accepted (service TEXT, protocol TEXT, event TEXT, function TEXT, PRIMARY "
        "KEY (service, protocol, event, function))");
    database.run(
        "CREATE TABLE findings (id INTEGER PRIMARY KEY AUTOINCREMENT, seen_at INTEGER, finding "
        "TEXT)");
    database.run(
        "CREATE TABLE studies (service TEXT, protocol TEXT, corpus BLOB, checkpoint BLOB, PRIMARY "
        "KEY (service, protocol))");
  });
}

}  // namespace heddle
