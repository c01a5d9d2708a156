# Completion of dvm in Bash. Commands and options are read from its help, so they are never out of date.

_dvm_commands() {
    "$1" help 2>/dev/null | sed -n '/^Example/q; s/^  \([a-z]*\) .*/\1/p'
}

_dvm_options() {
    "$1" help "$2" 2>/dev/null | sed -n 's/^  \(-\([^ ]\| [^ ]\)*\).*/ \1/p' | grep -oE ' --?[a-zA-Z][a-zA-Z0-9_-]*'
}

_dvm() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=
    # Bash splits --check=all into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD == 1)) || [[ $previous == help && $word != -* ]]; then
        choices=$(_dvm_commands "$1")
    elif [[ $previous == --check ]]; then
        choices='auto first all none'
    elif [[ $word == -* ]]; then
        choices="--help $(_dvm_options "$1" "${COMP_WORDS[1]}")"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _dvm dvm
