# shellcheck shell=bash
# Bash completion for sinew. It reads the commands and their options from the program's own help.

_sinew() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 choices value
    COMPREPLY=()
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    if ((COMP_CWORD == 1)); then
        choices="$("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p') --help --version"
    else
        # A line for each spelling of an option: "--precision f32|f64".
        local options
        options=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -En 's/^  ((-[a-z]), )?(--[a-z-]+)( [^ ]+)?  .*/\3\4\n\2\4/p' | grep '^-')
        value=$(awk -v name="$previous" '$1 == name { print $2 }' <<<"$options")
        if [[ $value == DEVICE ]]; then
            choices="auto cpu cuda"
        elif [[ $value == *'|'* ]]; then
            choices=$(tr '|' '\n' <<<"$value" | grep '^[a-z]')
        elif [[ -z $value && $word == -* ]]; then
            choices=$(grep -o '^--[a-z-]*' <<<"$options")
        else
            return 0 # bash then completes file names
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _sinew sinew
