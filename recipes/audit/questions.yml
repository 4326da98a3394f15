audit_url:
  type: str
  help: Which address should also get each audited event, unredacted? (Empty for none)
  default: ""
  when: "{{= 'audit' in recipes }}"
  validator: >-
    {%% if audit_url and not (audit_url | regex_search('^https?://[^\\s/@?#]+([/?]\\S*)?$')) %%}
    Give an https:// or http:// address with no password in it.
    {%% endif %%}
