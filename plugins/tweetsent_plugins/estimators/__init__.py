PLUGINS = [
    ("estimator", "ppi", "audited:PredictionPowered"),
    ("estimator", "audit_only", "audited:AuditOnly"),
]
