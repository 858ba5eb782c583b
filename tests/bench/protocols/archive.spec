# An archive being written.
end freed
new -> blank on writer_new
blank -> blank on add_filter
blank -> formatted on set_format
formatted -> formatted on add_filter set_option
formatted -> open on open_file open_memory
open -> entry on write_header
entry -> entry on write_data write_header
entry -> open on finish_entry
open -> closed on close
entry -> closed on close
closed -> closed on byte_count
closed -> freed on free
