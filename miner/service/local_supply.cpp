#include "service/local_supply.h"

#include "engine/material_format.h"

namespace heddle {

LocalSupply::LocalSupply(Database& database, Registry& registry)
    : database_(database), registry_(registry) {
  for (Registry::Protocol* protocol : registry.protocols()) {
    const Track& track = protocol->track;
    for (const Database::Row& row :
         database.run("SELECT corpus, checkpoint FROM studies WHERE service = ? AND protocol = ?",
                      {track.service.name, track.protocol}))
      stored_.try_emplace(protocol, Student(track.protocol, track.standards()->learned.get(),
                                            decode_material(row[0]), decode_memory(row[1])));
  }
}

void LocalSupply::gather(Desks& desks) {
  desks.merge(stored_);
  for (Registry::Protocol* protocol : registry_.protocols()) {
    if (!desks.contains(protocol))
      desks.try_emplace(protocol, Student(protocol->track.protocol, nullptr));
    try {
      if (const std::optional<Material> batch = protocol->track.take_batch())
        desks.at(protocol).absorb(*batch);
    } catch (const Error& error) {
      registry_.tell(
          fmt::format("{}: cannot learn from a batch: {}", protocol->title(), error.what()));
    }
  }
}

void LocalSupply::store(Registry::Protocol& protocol, const Student& student) {
  const std::string corpus = encode(student.material());
  const std::string checkpoint = encode(student.memory());
  database_.transact(false, [&] {
    database_.run("INSERT OR REPLACE INTO studies VALUES (?, ?, ?, ?)",
                  {protocol.track.service.name, protocol.track.protocol, Database::Blob{corpus},
                   Database::Blob{checkpoint}});
  });
}

}  // namespace heddle
