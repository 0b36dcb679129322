# Run with -P: writes the file INPUT to OUTPUT as a C array called NAME, with a 0 after it, and its size as
# NAME_bytes. With PACK, the array holds it as zstd packs it.
file(SIZE ${INPUT} size)
if(PACK)
  file(ARCHIVE_CREATE OUTPUT ${OUTPUT}.zst PATHS ${INPUT} FORMAT raw COMPRESSION Zstd COMPRESSION_LEVEL 9)
  set(INPUT ${OUTPUT}.zst)
endif()
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(................................)" "\\1\n" digits "${digits}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT} "static const unsigned char ${NAME}[] = {\n${bytes}0};\nenum { ${NAME}_bytes = ${size} };\n")
