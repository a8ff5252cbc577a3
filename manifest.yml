# Create the app at https://api.slack.com/apps, "From a manifest". See docs/tutorial.md.
display_information:
  name: Sayso
  description: Asks you before an AI agent does what it cannot take back.
  background_color: "#1f2a44"
features:
  bot_user:
    display_name: Sayso
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /triage # if you rename it, set SAYSO_COMMAND to match
      description: See and decide what is waiting for you
      usage_hint: pending | status THREAD_ID | stats | new | help
      should_escape: false
oauth_config:
  scopes:
    bot:
      - chat:write # cards, outcomes and private replies
      - app_mentions:read # start a run from a mention
      - commands # /triage
      - users:read # tell full members from guests and outsiders
      - usergroups:read # approver groups
      - channels:read # who is in a public channel
      - groups:read # who is in a private channel
      - channels:history # find a post whose reply was lost, in a public channel,
      - groups:history # in a private one,
      - im:history # or in a direct message,
      - im:write # whose id conversations.open gives
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - message.im
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
