//! One order, in two steps. Between them the caller publishes the challenge's answer.

use std::time::Duration;

use instant_acme::{
    Account, AuthorizationStatus, ChallengeType, Error, Identifier, Key, NewOrder, OrderStatus,
    RetryPolicy,
};
use rcgen::{
    CertificateParams, CertificateSigningRequest, DistinguishedName, KeyPair,
    PKCS_ECDSA_P256_SHA256,
};
use rustls::pki_types::PrivatePkcs8KeyDer;

use super::{
    client::{AcmeOptions, Client},
    failure::{Cause, Failure},
};
use crate::boxed;

const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.5).timeout(Duration::from_secs(120));
const NO_CHALLENGE: &str = "an HTTP-01 challenge";

pub struct Order {
    client: Client,
    order: instant_acme::Order,
    domain: String,
    /// The challenge's answer, which starts with its token and a dot. There is none if the authority
    /// still trusts an earlier proof.
    pub key_authorization: Option<String>,
}

/// A new certificate's chain and private key, as PEM.
pub struct Issued {
    pub chain: String,
    pub key: String,
}

/// Makes the key of an account, as PKCS #8.
pub fn new_account_key() -> anyhow::Result<Vec<u8>> {
    Ok(Key::generate_pkcs8()?.1.secret_pkcs8_der().to_vec())
}

impl Order {
    /// Places an order as the account that has this key, which the authority creates if it is new.
    #[boxed]
    pub async fn place(options: &AcmeOptions, account_key: Vec<u8>) -> Result<Self, Failure> {
        let client = Client::new(options)
            .map_err(|error| Failure::new(Cause::Local, anyhow::Error::from(error)))?;
        match new_order(client.clone(), options, account_key).await {
            Ok((order, key_authorization)) => {
                Ok(Self { client, order, domain: options.domain.clone(), key_authorization })
            }
            Err(error) => Err(Failure::of(error, client.retry_after())),
        }
    }

    /// Has the authority check the challenge's answer, and then sign a new key.
    #[boxed]
    pub async fn complete(self) -> Result<Issued, Failure> {
        let Self { client, order, domain, .. } = self;
        validate_and_issue(order, domain)
            .await
            .map_err(|error| Failure::of(error, client.retry_after()))
    }
}

async fn new_order(
    client: Client,
    options: &AcmeOptions,
    account_key: Vec<u8>,
) -> Result<(instant_acme::Order, Option<String>), Error> {
    let pkcs8 = PrivatePkcs8KeyDer::from(account_key);
    let key = Key::from_pkcs8_der(pkcs8.clone_key())?;
    let builder = Account::builder_with_http(Box::new(client));
    let (account, _) =
        builder.create_from_key((key, pkcs8.into()), options.authority.clone()).await?;
    let names = [Identifier::Dns(options.domain.clone())];
    let mut order = account.new_order(&NewOrder::new(&names)).await?;
    let mut key_authorization = None;
    let mut authorizations = order.authorizations();
    if let Some(mut authorization) = authorizations.next().await.transpose()?
        && authorization.status == AuthorizationStatus::Pending
    {
        let challenge = authorization.challenge(ChallengeType::Http01).ok_or(NO_CHALLENGE)?;
        key_authorization = Some(challenge.key_authorization().as_str().to_owned());
    }
    Ok((order, key_authorization))
}

async fn validate_and_issue(
    mut order: instant_acme::Order,
    domain: String,
) -> Result<Issued, Error> {
    let mut authorizations = order.authorizations();
    if let Some(mut authorization) = authorizations.next().await.transpose()?
        && authorization.status == AuthorizationStatus::Pending
    {
        let mut challenge = authorization.challenge(ChallengeType::Http01).ok_or(NO_CHALLENGE)?;
        challenge.set_ready().await?;
    }
    if order.poll_ready(&POLLING).await? != OrderStatus::Ready {
        // An authority may name the problem only on the challenge, and not on the order.
        let mut authorizations = order.authorizations();
        let mut authorization = authorizations.next().await.ok_or("an authorization")??;
        let challenges = &authorization.refresh().await?.challenges;
        let problem = challenges.iter().find_map(|challenge| challenge.error.clone());
        return Err(problem.map_or(Error::Str("why the order is invalid"), Error::Api));
    }
    let (key, request) = new_key_and_request(domain).map_err(|error| Error::Other(error.into()))?;
    order.finalize_csr(request.der()).await?;
    Ok(Issued { chain: order.poll_certificate(&POLLING).await?, key: key.serialize_pem() })
}

/// The key is on the curve P-256. The library would choose P-384, whose signature would take most of
/// each handshake's time.
fn new_key_and_request(
    domain: String,
) -> Result<(KeyPair, CertificateSigningRequest), rcgen::Error> {
    let (key, mut subject) =
        (KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?, CertificateParams::new([domain])?);
    subject.distinguished_name = DistinguishedName::new();
    let request = subject.serialize_request(&key)?;
    Ok((key, request))
}
