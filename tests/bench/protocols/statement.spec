# A prepared SQL statement.
end finalized
new -> ready on prepare
ready -> ready on bind_int bind_text clear_bindings reset column_count
ready -> row on step:ROW
ready -> done on step:DONE
row -> row on step:ROW column_int column_text column_count
row -> done on step:DONE
row -> ready on reset
done -> done on column_count changes
done -> ready on reset
ready -> finalized on finalize
row -> finalized on finalize
done -> finalized on finalize
