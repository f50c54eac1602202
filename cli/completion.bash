# Completion for bash. It asks epca for its commands, models and options.
_epca() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
    if ((COMP_CWORD == 1)); then
        choices=$("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
    elif [[ $before == --method ]]; then
        choices="auto envelope pairs triples quadruples sets"
    elif ((COMP_CWORD == 2)); then
        choices="$("$1" models | sed -n 's/^\([a-z][a-z0-9-]*\)  .*/\1/p')"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _epca epca
