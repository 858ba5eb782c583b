#pragma once

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace heddle {

/// Numbers distinct sequences in order of first appearance, and stores each once.
template <class Item>
class SequenceSet {
 public:
  using View = std::span<const Item>;

  /// The sequence's number, and whether it is new.
  std::pair<std::uint32_t, bool> insert(View items) {
    const auto next = static_cast<std::uint32_t>(size());
    const Key key = key_of(items);
    const std::uint32_t number = *numbers_.lazy_emplace(key, [&](const auto& construct) {
      store_->items.insert(store_->items.end(), items.begin(), items.end());
      store_->ends.push_back(store_->items.size());
      store_->hashes.push_back(key.hash);
      construct(next);
    });
    return {number, number == next};
  }

  std::optional<std::uint32_t> find(View items) const {
    const auto found = numbers_.find(key_of(items));
    return found != numbers_.end() ? std::optional(*found) : std::nullopt;
  }

  /// Valid until the next insertion.
  View operator[](std::size_t number) const { return store_->at(number); }
  std::size_t size() const { return store_->hashes.size(); }
  std::size_t total_length() const { return store_->items.size(); }

 private:
  struct Store {
    std::vector<Item> items;
    std::vector<std::size_t> ends{0};
    std::vector<std::size_t> hashes;

    View at(std::size_t number) const {
      return {items.data() + ends[number], items.data() + ends[number + 1]};
    }
  };
  struct Key {
    View items;
    std::size_t hash;
  };
  static Key key_of(View items) {
    return {items, absl::HashOf(absl::string_view(reinterpret_cast<const char*>(items.data()),
                                                  items.size_bytes()))};
  }
  struct Lookup {
    using is_transparent = void;
    const Store* store;

    std::size_t operator()(std::uint32_t number) const { return store->hashes[number]; }
    std::size_t operator()(const Key& key) const { return key.hash; }
    bool operator()(std::uint32_t a, std::uint32_t b) const { return a == b; }
    bool operator()(std::uint32_t number, const Key& key) const {
      const View stored = store->at(number);
      return std::equal(stored.begin(), stored.end(), key.items.begin(), key.items.end());
    }
  };

  std::unique_ptr<Store> store_ = std::make_unique<Store>();
  absl::flat_hash_set<std::uint32_t, Lookup, Lookup> numbers_{0, Lookup{store_.get()},
                                                              Lookup{store_.get()}};
};

}  // namespace heddle
