name: argv checks
description: Checks the feature coverage, the lint rules or the labels of a suite of SV-COMP Java tasks.

inputs:
  command:
    description: features, lint or audit.
    default: features
  paths:
    description: Directories, .yml files and .set files, one per line.
    required: true
  check:
    description: "features: check files and baselines, one per line."
    default: ""
  changed-since:
    description: "lint and audit: only the tasks that differ from this git revision."
    default: ""
  known:
    description: "lint and audit: a file of findings that do not fail the job."
    default: ""
  arguments:
    description: Further arguments of the command, one per line, such as --reachable or --exclude=GLOB.
    default: ""
  allow-user-namespaces:
    description: "audit: lift Ubuntu's restriction on user namespaces with sudo, so that the sandbox can start."
    default: "false"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.15"
        update-environment: false

    - id: install
      name: Install argv for the checks
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/scripts/install-checks" "$RUNNER_TEMP/argv-venv"

    - name: Allow user namespaces
      if: inputs.allow-user-namespaces == 'true'
      shell: bash
      run: |
        if [ -e /proc/sys/kernel/apparmor_restrict_unprivileged_userns ]; then
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
        fi

    - id: check
      name: Run the check
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        PATHS: ${{ inputs.paths }}
        CHECK: ${{ inputs.check }}
        CHANGED_SINCE: ${{ inputs.changed-since }}
        KNOWN: ${{ inputs.known }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        line=("$COMMAND")
        add() { while read -r word; do [ -z "$word" ] || line+=("$1$word"); done <<< "$2"; }
        case "$COMMAND" in
          features) line+=(--format=markdown); shown=(cat) ;;
          lint | audit) shown=(sed 's/^/    /') ;;  # a code block, in which tasks' text stays text
          *) echo "command must be features, lint or audit" >&2; exit 2 ;;
        esac
        add --check= "$CHECK"
        add --changed-since= "$CHANGED_SINCE"
        add --known= "$KNOWN"
        add "" "$ARGUMENTS"
        line+=(--)
        add "" "$PATHS"
        # PYTHONSAFEPATH keeps the Python files of the repository under test from shadowing argv's modules.
        PYTHONSAFEPATH=1 "$RUNNER_TEMP/argv-venv/bin/python" -m argv "${line[@]}" \
          | "${shown[@]}" | tee --append "$GITHUB_STEP_SUMMARY"
