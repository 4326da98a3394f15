# What Claude Code accepts, found by giving it each key with each type of value.
# tests/live/test_doctor_settings.py holds this file to the client.
shapes:
  - &string {type: string}
  - &boolean {type: boolean}
  - &number {type: number}
  - &object {type: object}
  - &strings {type: array, items: *string}

# A settings file with a wrong value for one of these keys is dropped whole.
plain_settings:
  - schema: *string
    keys: [$schema, advisorModel, agent, apiKeyHelper, autoMemoryDirectory, awsAuthRefresh,
      awsCredentialExport, claudeMd, gcpAuthRefresh, language, minimumVersion, model,
      otelHeadersHelper, outputStyle, plansDirectory, pluginTrustMessage, prUrlTemplate,
      processWrapper, requiredMaximumVersion, requiredMinimumVersion]
  - schema: *boolean
    keys: [agentPushNotifEnabled, allowAllClaudeAiMcps, alwaysThinkingEnabled, autoCompactEnabled,
      autoMemoryEnabled, autoScrollEnabled, awaySummaryEnabled, axScreenReader, disableAllHooks,
      emojiCompletionEnabled, fastMode, forceRemoteSettingsRefresh, includeCoAuthoredBy,
      includeGitInstructions, inputNeededNotifEnabled, prefersReducedMotion,
      promptSuggestionEnabled, respectGitignore, respondToBashCommands,
      showClearContextOnPlanAccept, showThinkingSummaries, showTurnDuration, spinnerTipsEnabled,
      switchModelsOnFlag, syntaxHighlightingDisabled, terminalProgressBarEnabled,
      terminalTitleFromRename, verbose, voiceEnabled, wheelScrollAccelerationEnabled,
      workflowKeywordTriggerEnabled, wslInheritsWindowsSettings]
  - schema: {type: [boolean, "null"]}
    keys: [allowManagedHooksOnly, allowManagedMcpServersOnly, allowManagedPermissionRulesOnly,
      channelsEnabled, disableAgentView, disableArtifact, disableBundledSkills,
      disableClaudeAiConnectors, disableCommandPluginSources, disableDeepLinkRegistration,
      disableRemoteControl, disableSideloadFlags, disableSkillShellExecution, disableWorkflows,
      enableAllProjectMcpServers, enableArtifact, enableWorkflows, enforceAvailableModels,
      fastModePerSessionOptIn, fileCheckpointingEnabled, isolatePeerMachines,
      remoteControlAtStartup, skipAutoPermissionPrompt, skipDangerousModePermissionPrompt,
      skipWebFetchPreflight, syncClaudeAiSkills, useAutoModeDuringPlan]
  - schema: *strings
    keys: [allowedHttpHookUrls, availableModels, claudeMdExcludes, companyAnnouncements,
      fallbackModel, httpHookAllowedEnvVars, pluginSuggestionMarketplaces]
  - schema: {}
    keys: [allowedMcpServers, askUserQuestionTimeout, autoCompactWindow, autoConnectIde,
      autoInstallIdeExtension, browserExternalPageTools, crossSessionInbound, deniedMcpServers,
      dialogExpiry, diffTool, disableBrowserExternalNavigation, disableMobileSimulatorTools,
      editorMode, effortLevel, externalEditorContext, extraKnownMarketplaces, footerLinksRegexes,
      forceLoginGatewayUrl, forceLoginMethod, keybindingFlavor, permissionExplainerEnabled,
      policyHelper, preferredNotifChannel, spellcheck, spinnerTipsOverride, sshHostAllowlist,
      strictPluginOnlyCustomization, subagentStatusLine, teammateDefaultModel, teammateMode, theme,
      ultracode, viewMode, vimInsertModeRemaps]

settings:
  allowedChannelPlugins: {type: array, items: *object}
  attribution:
    type: [object, boolean]
    properties: {commit: *string, pr: *string, sessionUrl: *boolean}
  autoMode: *object
  autoUpdatesChannel: {enum: [latest, stable, rc]}
  blockedMarketplaces: {type: [array, "null"], items: *object}
  cleanupPeriodDays: {type: integer, exclusiveMinimum: 0}
  defaultShell: {enum: [bash, powershell]}
  disableAutoMode: {enum: [disable, null]}
  disableDeepLinkRegistration: {enum: [disable, true, false, null]}
  disabledMcpjsonServers: {type: [array, string], items: *string}
  enabledMcpjsonServers: {type: [array, string], items: *string}
  enabledPlugins: {type: object, additionalProperties: {type: [boolean, array]}}
  env: *object
  feedbackSurveyRate: {type: number, minimum: 0, maximum: 1, title: between 0 and 1}
  fileSuggestion: &program
    type: object
    required: [type, command]
    properties: {type: {enum: [command]}, command: *string}
  forceLoginOrgUUID: {type: [string, array], items: *string}
  hooks: {}
  modelOverrides: {type: object, additionalProperties: *string}
  parentSettingsBehavior: {enum: [first-wins, merge]}
  permissions:
    type: object
    properties:
      allow: {type: array}
      ask: {type: array}
      deny: {type: array}
      additionalDirectories: *strings
      defaultMode: {enum: [acceptEdits, auto, bypassPermissions, default, dontAsk, manual, plan]}
      disableBypassPermissionsMode: {enum: [disable]}
  pluginConfigs: {type: object, additionalProperties: *object}
  sandbox:
    type: object
    properties:
      enabled: *boolean
      failIfUnavailable: *boolean
      autoAllowBashIfSandboxed: *boolean
      excludedCommands: *strings
      allowUnsandboxedCommands: *boolean
      enableWeakerNestedSandbox: *boolean
      enableWeakerNetworkIsolation: *boolean
      allowAppleEvents: *boolean
      filesystem:
        type: object
        properties:
          allowWrite: *strings
          denyWrite: *strings
          denyRead: *strings
          allowRead: *strings
          allowManagedReadPathsOnly: *boolean
          disabled: *boolean
      network:
        type: object
        properties:
          allowUnixSockets: *strings
          allowAllUnixSockets: *boolean
          allowLocalBinding: *boolean
          allowMachLookup: *strings
          allowedDomains: *strings
          deniedDomains: *strings
          strictAllowlist: *boolean
          allowManagedDomainsOnly: *boolean
          httpProxyPort: *number
          socksProxyPort: *number
  skillListingBudgetFraction: *number
  skillListingMaxDescChars: *number
  skillOverrides: {type: object, additionalProperties: *string}
  spinnerVerbs:
    type: object
    required: [mode, verbs]
    properties: {mode: {enum: [append, replace]}, verbs: *strings}
  sshConfigs: {type: array, items: *object}
  statusLine:
    <<: *program
    properties: {type: {enum: [command]}, command: *string, padding: *number}
  strictKnownMarketplaces: {type: [array, "null"], items: *object}
  tui: {enum: [default, fullscreen]}
  voice: *object
  workflowSizeGuideline: {enum: [unrestricted, small, medium, large]}
  worktree:
    type: object
    properties:
      baseRef: {enum: [fresh, head]}
      sparsePaths: *strings
      symlinkDirectories: *strings

group:
  type: object
  required: [hooks]
  properties: {matcher: *string, hooks: {type: array}}

any_handler: &any_handler
  type: *string
  if: *string
  timeout: {type: number, exclusiveMinimum: 0}
  statusMessage: *string
  once: *boolean
handlers:
  command:
    required: [command]
    properties:
      <<: *any_handler
      command: *string
      args: *strings
      shell: {enum: [bash, powershell]}
      async: *boolean
      asyncRewake: *boolean
      onFailure: &on_failure {enum: [continue, block]}
  http:
    required: [url]
    properties:
      <<: *any_handler
      url:
        type: string
        title: a whole URL, with no variable for its address
        pattern: '^\s*[A-Za-z][\w+.-]*:(?!//[^/@]*:[$])'
      headers: {type: object, additionalProperties: *string}
      allowedEnvVars: *strings
      onFailure: *on_failure
  mcp_tool:
    required: [server, tool]
    properties: {<<: *any_handler, server: *string, tool: *string, input: *object}
  prompt:
    required: [prompt]
    properties: {<<: *any_handler, prompt: *string, model: *string, continueOnBlock: *boolean}
  agent:
    required: [prompt]
    properties: {<<: *any_handler, prompt: *string, model: *string}

tools: [Agent, Artifact, AskUserQuestion, Bash, CronCreate, CronDelete, CronList, Edit,
  EnterPlanMode, EnterWorktree, ExitPlanMode, ExitWorktree, Glob, Grep, ListAgents,
  ListMcpResourcesTool, LSP, Monitor, NotebookEdit, PowerShell, PushNotification, Read,
  ReadMcpResourceTool, RemoteTrigger, ReportFindings, ScheduleWakeup, SendMessage, SendUserFile,
  ShareOnboardingGuide, Skill, StructuredOutput, TaskCreate, TaskGet, TaskList, TaskOutput,
  TaskStop, TaskUpdate, TodoWrite, ToolSearch, WaitForMcpServers, WebFetch, WebSearch, Workflow,
  Write,
  # Earlier names that still match.
  Task, KillShell, KillBash, BashOutput]
# Names that match nothing, and the tool that does the job.
not_tools: {MultiEdit: Edit, NotebookRead: Read, LS: Bash, TodoRead: TodoWrite, SlashCommand: Skill,
  Shell: Bash, Update: Edit, Create: Write, View: Read, EditFile: Edit, WriteFile: Write,
  ReadFile: Read}
