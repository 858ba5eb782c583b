# A stream opened for update: reading and writing must be separated by a seek or a flush.
end closed
new -> idle on fopen tmpfile
idle -> idle on fseek fflush ftell feof:FALSE
idle -> reading on fread:POS
idle -> drained on fread:ZERO
idle -> writing on fwrite fputs
reading -> reading on fread:POS ftell feof:FALSE ungetc
reading -> drained on fread:ZERO
reading -> idle on fseek
drained -> drained on fread:ZERO ftell feof:TRUE
drained -> idle on fseek clearerr
drained -> writing on fwrite fputs
writing -> writing on fwrite fputs ftell feof:FALSE
writing -> idle on fseek fflush
idle -> closed on fclose
reading -> closed on fclose
drained -> closed on fclose
writing -> closed on fclose
