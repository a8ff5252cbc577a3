# A deploy that waits for a yes. Copy this to .github/workflows/, and put your own script in it.
name: Deploy
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  deploy:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$SAYSO_CLIENT"
        env:
          SAYSO_CLIENT: ${{ vars.SAYSO_CLIENT }} # git+REPOSITORY_URL@COMMIT#subdirectory=client
      # With exec, the signal that cancels a job reaches the client, which withdraws the card.
      - run: |
          exec sayso-client ask "Deploy $GITHUB_REF_NAME?" --action deploy --timeout 1h \
            --arg "commit=$GITHUB_SHA" --id "deploy-$GITHUB_RUN_ID" \
            --link "Run=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" \
            -- ./deploy.sh "$GITHUB_REF_NAME"
        env:
          SAYSO_URL: ${{ vars.SAYSO_URL }}
          SAYSO_API_TOKEN: ${{ secrets.SAYSO_API_TOKEN }}
