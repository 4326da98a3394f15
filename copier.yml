_min_copier_version: "9.19.1"
_subdirectory: templates/output
# Recipe files pass through Jinja's include, so these never occur in them. Copier needs the same
# delimiters to render an old version during an update: never change them.
_envops:
  block_start_string: "{%%"
  block_end_string: "%%}"
  variable_start_string: "{{="
  variable_end_string: "}}"
  comment_start_string: "{##"
  comment_end_string: "##}"
  keep_trailing_newline: true
_skip_if_exists:
  - /.claude/.gitattributes
  - /.claude/hookgen.json
  - /.claude/reminders.md
_message_after_copy: |
  The hooks are rendered, but copier does not touch Claude Code's settings.
  To add them there, run: hookgen doctor --fix
  To try them without hookgen, run: claude --plugin-dir {{= prefix or '.' }}
_message_after_update: |
  If hooks/hooks.json changed, Claude Code's settings must change too. Run: hookgen update
  That also restores, from git, any file with your edits that copier has deleted.

hookgen_version: {type: str, when: false, default: "0.3.0"}
catalogue:
  type: yaml
  when: false
  default: !include recipes/*/recipe.yml
known_languages:
  type: yaml
  when: false
  default: !include recipes/_languages/languages.json

languages:
  help: Which languages does the project use?
  multiselect: true
  choices: |
    {%% for name, language in known_languages[0].items() %%}
    {{= language.title | to_json }}: {{= name }}
    {%% endfor %%}
  default: "{{= known_languages[0] | list | to_json }}"
recipes:
  help: What should the hooks do?
  multiselect: true
  # A retired recipe stays a choice: copier would reset the whole answer over one unknown name.
  choices: |
    {%% for recipe in catalogue | selectattr('summary', 'defined') | sort(attribute='name') %%}
    {{= (recipe.name ~ ' - ' ~ recipe.summary) | to_json }}: {{= recipe.name | to_json }}
    {%% endfor %%}
  default: >-
    {{= catalogue | selectattr('default', 'defined') | selectattr('default')
        | sort(attribute='name') | map(attribute='name') | list | to_json }}
python:
  type: str
  help: Which command starts Python 3.9 or newer?
  default: python3

# Answers that hookgen fills in itself.
hookgen_format: {type: int, ask: false, default: 1}
# The version that hookgen itself last wrote. After a plain `copier update` it is behind.
hookgen_wrote: {type: str, ask: false, default: ""}
scope: {type: str, ask: false, choices: [project, local, user, plugin], default: project}
agents: {type: yaml, ask: false, when: "{{= scope != 'plugin' }}", default: [claude]}
packages: {type: yaml, ask: false, when: "{{= scope == 'project' }}", default: []}
# The default recipes that the user has been offered: `update` offers the others.
offered: {type: yaml, ask: false, default: [format, gate, guard, notify, reinject]}
json_style: {type: yaml, ask: false, default: {indent: 2, tabs: false, width: 80}}
detected: {type: yaml, ask: false, default: {}}
settings_before: {type: yaml, ask: false, default: {}}
plugin: {type: yaml, ask: false, when: "{{= scope == 'plugin' }}", default: {}}
recorded_source: {type: yaml, when: false, default: {}}
---
!include recipes/*/questions.yml
---
prefix:
  type: str
  when: false
  default: >-
    {%% if scope == 'project' %%}.claude/hookgen/{%% elif scope == 'plugin' %%}plugins/{{= plugin.name }}/{%% endif %%}
parts:
  type: json
  when: false
  default: "{%% include 'templates/parts/parts.jinja' %%}"
generated:
  type: json
  when: false
  default: "{%% include 'templates/parts/generated.jinja' %%}"
