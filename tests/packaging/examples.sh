# shellcheck shell=bash
# What the tests of the manual's examples share.

# extract_blocks LANGUAGE DIRECTORY PAGE...: writes each code block to PAGE-LINE.LANGUAGE there,
# with the loopback server in the place of example.com.
extract_blocks() {
    awk -v language="$1" -v directory="$2" -v url="$WEFT_TEST_URL" '
        /^```/ || /^\.EE$/ { file = "" }
        FILENAME ~ /\.3$/ { gsub(/\\&/, ""); gsub(/\\e/, "\\") }
        file { gsub(/https?:\/\/example\.com/, url); print > file }
        $0 == "```" language || (language == "c" && $0 == ".EX") {
            page = FILENAME
            gsub(/\//, "_", page)
            file = directory "/" page "-" FNR "." language
            if (language == "c") printf "#line %d \"%s\"\n", FNR + 1, FILENAME > file
        }' "${@:3}"
}
