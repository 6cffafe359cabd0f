from tweetsent_core import *  # noqa: F403
