# Turns the overview and each command's help, with roff's special characters escaped, into a man page.
function text(line) {
    gsub(/`/, "", line)
    print "\\&" line
}

NR == 1 {
    print ".TH SINEW 1 \"\" \"" version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\nsinew \\- mass-spring and FEM solver for the GPU and the CPU"
    print ".SH SYNOPSIS\n.B sinew\n" substr($0, length("Usage: sinew ") + 1) "\n.SH DESCRIPTION"
    next
}
/^Usage: / {
    print ".SH \"SINEW " toupper($3) "\"\n.B sinew " $3 "\n\\&" substr($0, length("Usage: sinew " $3) + 2)
    in_command = 1
    next
}
/^$/ { new_paragraph = 1; next }
/^[A-Z][a-z ]*:$/ {
    if (!in_command)
        print ".SH \"" toupper(substr($0, 1, length($0) - 1)) "\""
    new_paragraph = 0
    next
}
# A term and its meaning, which two spaces or more keep apart.
/^  [^ ]/ {
    line = substr($0, 3)
    match(line, /  +/)
    print ".TP\n\\fB" substr(line, 1, RSTART - 1) "\\fR"
    text(substr(line, RSTART + RLENGTH))
    next
}
{
    if (new_paragraph)
        print ".PP"
    new_paragraph = 0
    sub(/^ +/, "")
    text($0)
}
END {
    print ".SH FILES\nUnder the prefix where sinew is installed, such as /usr:"
    print ".TP\n.I share/doc/sinew/docs\nThe manual, with the scene reference"
    print ".TP\n.I share/sinew/scenes\nExample scenes"
    print ".TP\n.I share/sinew/scene.schema.json\nA JSON Schema with which editors complete and check scenes"
}
