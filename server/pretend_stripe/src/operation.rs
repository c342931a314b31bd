//! The operations of Stripe's API that the stand-in has, and the parameters that each takes.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    ReadAccount,
    CreateEndpoint,
    DeleteEndpoint,
    CreateSession,
    ReadSession,
    ExpireSession,
    CreateRefund,
    ListRefunds,
    ListDisputes,
    ListEvents,
}

impl Operation {
    /// Returns a request's operation, and the id in its path, which may be empty.
    pub(crate) fn of<'a>(method: &str, path: &'a str) -> Option<(Self, &'a str)> {
        let parts = Vec::from_iter(path.strip_prefix("/v1/")?.split('/'));
        Some(match (method, parts.as_slice()) {
            ("GET", ["account"]) => (Self::ReadAccount, ""),
            ("POST", ["webhook_endpoints"]) => (Self::CreateEndpoint, ""),
            ("DELETE", ["webhook_endpoints", id]) => (Self::DeleteEndpoint, *id),
            ("POST", ["checkout", "sessions"]) => (Self::CreateSession, ""),
            ("GET", ["checkout", "sessions", id]) => (Self::ReadSession, *id),
            ("POST", ["checkout", "sessions", id, "expire"]) => (Self::ExpireSession, *id),
            ("POST", ["refunds"]) => (Self::CreateRefund, ""),
            ("GET", ["refunds"]) => (Self::ListRefunds, ""),
            ("GET", ["disputes"]) => (Self::ListDisputes, ""),
            ("GET", ["events"]) => (Self::ListEvents, ""),
            _ => return None,
        })
    }

    /// Returns the parameters that the stand-in implements, which are some of Stripe's. It refuses
    /// the others, so that none is silently ignored.
    pub(crate) fn parameters(self) -> &'static str {
        match self {
            Self::CreateEndpoint => "url api_version description enabled_events[]",
            Self::CreateSession => {
                "mode success_url cancel_url client_reference_id locale expires_at metadata[*] \
                 payment_intent_data[metadata][*] allowed_payment_method_types[] \
                 line_items[0][quantity] line_items[0][price_data][currency] \
                 line_items[0][price_data][unit_amount] line_items[0][price_data][product_data][name]"
            }
            Self::CreateRefund => "payment_intent amount metadata[*]",
            Self::ListRefunds | Self::ListDisputes => "payment_intent limit starting_after",
            Self::ListEvents => "created[gte] types[] limit starting_after",
            Self::ReadAccount | Self::DeleteEndpoint | Self::ReadSession | Self::ExpireSession => {
                ""
            }
        }
    }
}
