name: Japanese
