# What detection knows about commands. Each value is a regular expression in Python's verbose form.

# Programs that check code, by language and kind. They match a command's start, after its wrappers.
checkers:
  python:
    lint: |
      ruff\ format | ruff(?!\ (?:rule|version|config|clean)) | flake8 | pylint | pyflakes | pycodestyle | pydocstyle
      | black | isort | yapf | bandit | vulture | deptry | lint-imports | interrogate | pylama
    types: mypy(?:\.stubtest)? | (?:based)?pyright | pyrefly | ty\ check | stubtest
    tests: pytest | py\.test | unittest | doctest | nose2 | trial | (?:manage\.py|django(?:-admin)?)\ test
  javascript:
    lint: |
      eslint | oxlint | biome\ (?:ci|check|lint|format) | xo | (?:semi|ts-)?standard | stylelint | jshint
      | tslint | knip | (?:deno|next|ng|vp)\ (?:lint|fmt)
    types: (?:vue-)?tsc | tsgo | tsd | tstyche | svelte-check | (?:astro|deno|flow|vp)\ check | nux[ti]\ typecheck
    tests: |
      jest | vitest(?!\ bench) | _?mocha | ava | tap | tape | uvu | borp | jasmine | qunit
      | (?:node|tsx)(?:\ \S+)*?\ --test | (?:bun|deno|ng|vp|react-scripts|craco)\ test
  go:
    lint: go\ vet | golangci-lint(?=\ run) | staticcheck | revive | gofmt | goimports | gofumpt | errcheck
    tests: go\ test | gotestsum | ginkgo
  rust:
    lint: cargo(?:\ \+\S+)?\ (?:clippy|fmt) | rustfmt
    types: cargo(?:\ \+\S+)?\ (?:check|doc|build(?!.*--release))
    tests: cargo(?:\ \+\S+)?\ (?:test|nextest\ run)
  java: {tests: '(?:mvn|gradle)w?\ .*(?:test|check|verify)'}
  ruby: {lint: rubocop | standardrb, types: srb\ tc | steep\ check, tests: 'rspec | (?:rake|rails)\ (?:test|spec)'}
  php: {lint: phpcs | pint | php-cs-fixer, types: phpstan | psalm, tests: phpunit | pest | artisan\ test}
  cpp: {lint: clang-format | cppcheck, tests: ctest | meson\ test}
  csharp: {lint: dotnet\ format, types: dotnet\ build, tests: dotnet\ test}
  swift: {lint: swiftlint, tests: swift\ test}
  dart: {lint: dart\ format, types: '(?:dart|flutter)\ analyze', tests: '(?:dart|flutter)\ test'}
  elixir: {lint: 'mix\ (?:format|credo)', types: mix\ compile, tests: mix\ test}
  lua: {lint: luacheck | selene | stylua, tests: busted}
  shell: {lint: shellcheck | shfmt, tests: bats}
  terraform: {lint: 'tflint | (?:terraform|tofu)\ fmt'}
  any:
    lint: |
      prettier | oxfmt | dprint\ check | codespell | typos | cspell | markdownlint(?:-cli2)? | mdformat
      | doc8 | sphinx-lint | yamllint | actionlint | hadolint | editorconfig-checker | buf\ lint | taplo

# Programs that may stand beside a checker in a pipeline or a condition.
helpers: |
  ^(?:test|\[|exit|cd|true|false|diff|grep|sort|uniq|wc|tr|cut|head|tail|cat|ls|nproc|xargs|go\ (?:list|env)
     |git\ (?:ls-files|diff|status)|find(?!.*\s-(?:delete|exec))|tee\ /dev/stderr)(?!\S)

# What comes before a checker's name and is no wrapper that the shell parser knows.
launcher: |
  ^(?: (?:python[\d.]*|pypy3?|coverage\ run)(?:\ -[WX]\ \S+|\ -\S+)*?\ -m | python[\d.]*(?=\ \S*manage\.py)
     | (?:nyc|c8)(?:\ -\S+)* | pnpm | yarn(?:\ run)? | go\ tool | php )\ (?:\S*/)?

reads_prose: |
  \b(?:prettier|oxfmt|dprint|codespell|typos|cspell|markdownlint|mdformat|doc8|sphinx-lint|doctest-glob
     |editorconfig-checker|deno\ fmt|ruff\ format)\b | \.(?:md|rst)\b

# Signs that a package's tests run the examples in its documents. These are not in verbose form.
tests_of_prose:
  src/lib.rs: include_str!\(.*\.md"
  pyproject.toml: doctest-glob|sybil|mktestdocs|pytest-examples|pytest-markdown
  "*.ini": doctest-glob
  setup.cfg: doctest-glob

# Options that only choose how results are shown, each with its value.
reporting: |
  \s(?: --(?:capture|cov-report|junit-?xml|basetemp|durations|color|tb|reporter|output-format)[=\ ]\S+
      | --cov(?:[=\ ][^\s-]\S*)? | --coverage | --verbose | -[vq]+ | -r[a-zA-Z] | -cover\w*(?:=\S+)? )(?!\S)

# A task or script counts as a check by a name like these, unless it also has an `other_jobs` word.
names:
  types: type-?check | check-types? | test-types? | types | typing
  lint: lint | check | verify | validate | style
  tests: (?:run-?)?(?:unit-?)?tests? | specs?
other_jobs: |
  update | gen | fix | write | set-?up | install | prep | build | release | publish | deploy | upload | report
  | clean | bench | fuzz | link | download | fetch | start | watch | dist | version | commit | audit | docs?\b

# Why a command cannot be part of a check.
faults:
  waits: |
    --(?:watch(?:All)?|ui|open|interactive|inspect|pdb|looponfail)(?!\w|[= ]false)
    | (?<![\w-])(?:watch|nodemon|ptw|onchange|chokidar|serve)(?![\w/.-])
    | \btsc\b.*\s-w(?!\S) | \bvitest\s+dev | \bkarma\s+start(?!.*--single-run) | \bread\s+-[pr]
  installs: |
    (?<![\w/.-])(?:npx(?!\s+--no\b)|bunx|pnpx|dlx|uvx|pipx|curl|wget|sudo|tox|nox|hatch)(?![\w/.-])
    | (?<![\w/-])(?:install(?![./-])|(?:p?npm|bun)\s+c?i|uv\s+(?:sync|lock|tool|add))\b | noxfile\.py$ | noxfile\.py\s+-
    | \bgo\s+(?:get|mod\s+download)\b | \bgo\s+run\s+\S+@ | \bcargo\s+(?:update|fetch)\b
    | \buv\s+run\b.*\s--(?:with|isolated|python|script|resolution|upgrade)\b | \buv\s+run\s+-p\b
    | \b(?:mvn|gradle)w?\s(?!.*(?:--offline|-o\b)) | \bdotnet\s+(?:build|test|restore)(?!.*--no-)
    | \bgit\s+(?:clone|fetch|pull|submodule)\b | ^(?:rm|rimraf)\b.*\s(?:\.?venv|node_modules)/?(?!\S)
  rewrites: |
    --(?:fix|write|apply|update|in-place|snapshot-update|inline-snapshot=(?:fix|create))
      (?:Snapshot)?(?!\w|[= ]false|-dry-run)
    | ^(?!p?npm\b|jest\b).*\s-w(?!\S) | \b(?:jest|vitest|ava)\b.*\s-u\b
    | \b(?:sed|perl|clang-format|yapf|autopep8)\b.*\s-p?i\b | \bcog\b.*\s-r\b
    | (?<![\w/.-])(?:black|isort|ruff\s+format|(?:cargo(?:\s+\+\S+)?|deno|go|dprint|terraform|vp
        |tofu|golangci-lint|taplo)\s+fmt|(?:mix|dart|dotnet|taplo)\s+format|stylua|oxfmt|pyupgrade|rustfmt|mdformat)
        (?![\w/.-])(?!.*\s--?(?:check|diff|verify|output=none))
    | \b(?:pint|rector|phpcbf|php-cs-fixer\s+fix)\b(?!.*--(?:test|dry-run))
    | \brubocop\b.*\s(?:-[aAx]|--auto-?correct)\b | \b(?:go|buf|sqlc)\s+generate\b
    | \bgit\s+(?:add|checkout|clean|commit|reset|restore|stash)\b
    | \bgo\s+mod\s+tidy\b(?!.*-diff) | \b(?:pre[-_]commit|prek|lefthook|lint-staged)\b
  container: |
    (?<![\w/.-])(?:docker(?:-compose)?|podman|playwright)(?![\w/.]) | \bcypress\s+(?:open|run)
  database: |
    (?<![\w/.-])(?:alembic|migrate|psql|mysql|dropdb|createdb|redis-cli|db:\w+)(?![\w/.-])
  deploys: |
    (?<![\w/:.-])(?:deploy|publish|upload|kubectl|ssh|scp|rsync|aws|gcloud|vercel|netlify|codecov|coveralls)
      (?![\w/.-])
    | \b(?:git|db)\s+push\b | \b(?:terraform|tofu|pulumi|helm)\s+(?:apply|destroy|up|upgrade)\b
  partial: \bnx\s+affected\b | \s--(?:affected|changed|onlyChanged|since)\b
  toolchain: \bcargo\s+\+ | \bcargo\b.*\s(?:--target[= ]|-Z) | \bgo\s+test\b.*\s-(?:fuzz|bench)\b
  empty: no\ test\ specified

# A CI job that does one of these runs its tests against a service.
starts_service: |
  \b(?:docker|podman)[\ -](?:compose\b.*\b(?:up|run)|run)\b | \b(?:systemctl|services?)\b.*\b(?:re)?start\b
  | \b(?:pg_ctl|redis-server|mongod|psql|createdb|alembic|migrate)\b | (?<![&>])&\s*$
  | ^uses:.*(?:postgres|mysql|mariadb|mongo|redis|rabbitmq|elasticsearch|compose)

# Test runners that watch at a terminal, and the flag that ends them for sure.
watchers:
  --run: \bvitest\b(?![./-]|.*(?:\brun\b|--watch=false|--no-watch))
  --watchAll=false: \b(?:react-scripts|craco|react-app-rewired)\ test\b(?!.*--watchAll=false)
  --watch=false: \bng\ test\b(?!.*(?:--watch=false|--no-watch))
  --continue: ^turbo\b(?!.*(?:--continue|\ --\ ))

# Variables that keep a program from fetching what is missing, or from reporting home.
offline:
  UV_NO_SYNC=1: \buv\ run\b | ^poe\s
  GOPROXY=off: (?:^|\s)(?:go|golangci-lint|gotestsum)\s
  CARGO_NET_OFFLINE=true: \bcargo\s
  MISE_TASK_RUN_AUTO_INSTALL=false: \bmise\s
  TURBO_TELEMETRY_DISABLED=1: \bturbo\s
  NX_NO_CLOUD=true: \bnx\s

# Variables that describe CI's machine or its log. A check does not get them.
machine_variables: |
  COLOR | CACHE | WRAPPER | VERSION | _FORMAT$ | TOKEN | ^(?:CI|PATH|HOME|TERM|PYTHON|GOPATH|GOPROXY|GOOS|GOARCH)$
  | ^(?:UV|PIP|POETRY|PDM|TOX|NOX|NPM|npm|GITHUB|GH|GIT|RUSTUP|COVERAGE|CARGO_(?:HOME|INCREMENTAL|TARGET))

# The command that a GitHub action runs, with `$name` for an input. These are not expressions.
actions:
  actions-rs/cargo: cargo $command $args
  actions-rs/clippy-check: cargo clippy $args
  actions-rust-lang/rustfmt: cargo fmt --all -- --check
  astral-sh/ruff-action: ruff $args $src
  chartboost/ruff-action: ruff $args $src
  crate-ci/typos: typos $files
  golangci/golangci-lint-action: golangci-lint run --max-same-issues=0 --max-issues-per-linter=0 --allow-parallel-runners $args
  psf/black: black $options $src
# The values of the inputs that a step leaves out.
action_defaults:
  astral-sh/ruff-action: {args: check}
  chartboost/ruff-action: {args: check}
  psf/black: {options: --check --diff, src: .}
# Inputs that become a flag of the same name.
action_flags:
  crate-ci/typos: [config]
