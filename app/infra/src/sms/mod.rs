//! Sends text messages through Twilio, Aliyun or the operator's own gateway, or writes them to a
//! folder. No error or log line holds a credential, a number or a text's words.

mod aliyun;
mod callback;
mod client;
mod gateway;
mod message;
mod options;
mod provider;
mod provider_url;
mod twilio;

pub use self::{
    callback::{CALLBACK_PATH, Callback, Reply},
    client::SmsClient,
    message::{Outcome, Sms},
    options::{SmsLimits, SmsOptions},
};
