"""The Mattermost channel: it turns posts and presses into letters, and replies into posts."""
