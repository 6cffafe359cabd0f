name: A child
extends: en-zz
