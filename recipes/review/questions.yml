review_type:
  type: str
  help: Who reviews the work? Either one costs tokens at every stop.
  when: "{{= 'review' in recipes }}"
  choices:
    A model that reads the conversation (one request): prompt
    An agent that can also read the files (many requests): agent
  default: prompt
